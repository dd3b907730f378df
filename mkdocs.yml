# `make docs` builds the site into build/site. A broken link or anchor fails the build.
site_name: waygrid
site_dir: build/site
strict: true
use_directory_urls: false  # so that the site also works when it is opened from disk
hooks: [scripts/docs_site.py]

theme:
  name: readthedocs
  highlightjs: false  # Pygments colours the code, so the pages load nothing from elsewhere

extra_css: [tables.css]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /source/

markdown_extensions:
  - pymdownx.highlight: {noclasses: true}
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_options:
              returns_multiple_items: false
              returns_named_value: false
              warn_missing_types: false
            docstring_section_style: list
            extensions: ["scripts/docs_site.py:Docstrings"]
            filters: ["!^_"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_overloads: false
            show_root_toc_entry: false
            show_source: false

nav:
  - Start here:
      - What waygrid is for: index.md
      - first-map.md
      - guide.md
      - which-call.md
  - Recipes for games:
      - cookbook.md
      - games.md
      - walkers.md
      - rounds.md
  - Recipes for robots:
      - robots.md
      - vehicles.md
  - For games and robots:
      - three-dimensions.md
      - tours.md
      - any-angle.md
      - navigator.md
      - crowds.md
      - fleets.md
  - Recipes for GIS:
      - gis.md
      - large-rasters.md
  - For teaching:
      - tutorial.md
      - hierarchy.md
      - playground.md
  - Reference:
      - options.md
      - movement.md
      - command-line.md
      - api.md
      - files.md
      - images.md
      - tables.md
      - output.md
      - algorithms.md
      - performance.md
      - performance-maps.md
      - CHANGELOG.md
  - Working on waygrid:
      - architecture.md
      - CONTRIBUTING.md
