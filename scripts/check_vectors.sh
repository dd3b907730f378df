#!/usr/bin/env bash
# Checks in the machine code that the compiler has vectorised the row relaxation of the sweeps.
# Usage: [OBJDUMP=x86_64-linux-gnu-objdump] check_vectors.sh COMPILED_BLOCK_MODULE...
set -euo pipefail

# A row is 16 cells, or 8 vectors, and is relaxed in 2 directions. The loops are compiled 7 times:
# 2 copies take the minimum of each vector 3 times, for diagonals, and the other 5 at least once.
# Without the vectoriser there is no such instruction.
least=$((8 * 2 * (2 * 3 + 5)))
for module in "$@"; do
  count=$("${OBJDUMP:-objdump}" --disassemble "$module" | grep -cE 'fminnm.*\.2d|minpd' || true)
  echo "$module takes the minimum of two vectors in $count places"
  [ "$count" -ge "$least" ] || { echo "The row relaxation needs at least $least."; exit 1; }
done
