BOTH_WAYS = {((1, 0), (7, 0)): 0.5, ((7, 0), (1, 0)): 0.5}


def with_a_portal(player):
    player.open("S..#.....")
    player.press("Build", "Portal")
    player.fill(**{"Portal price": 0.5})
    player.click(1, 0)
    player.click(7, 0)
    player.hears("A portal joins (1, 0) and (7, 0), at a cost of 0.5.")
    return player


def test_placing_removing_and_undoing(player):
    assert with_a_portal(player).download().links == BOTH_WAYS
    player.finds_no_barriers()
    player.press("Remove portal")
    player.click(7, 0)
    player.hears("Removed the portal at (7, 0).")
    assert player.download().links == {}
    player.press("Undo")
    assert player.download().links == BOTH_WAYS
    player.fill(Width=12, Height=2)
    player.press("Resize")
    assert player.download().links == BOTH_WAYS
    player.fill(Width=5)
    player.press("Resize")
    player.hears("beyond its edge are gone")
    player.press("Undo", "Undo", "Undo")
    assert player.download().links == {}
    assert not player.page.get_by_role("listitem").filter(has_text="Portal").is_visible()


def test_every_mode_goes_through_a_portal_without_drawing_a_walk(player):
    with_a_portal(player).press("Walk")
    player.hover(8, 0)
    player.hears("Route to (8, 0): 3 steps, cost 2.5.")
    assert (player.ink_at(7, 0), player.ink_at(4, 0)) == (True, False)
    player.click(8, 0)
    player.hears("Reached (8, 0) in 3 steps for a cost of 2.5.")
    assert (player.ink_at(1, 0), player.ink_at(4, 0)) == (True, False)
    player.press("Explain")
    player.hears("Route to (8, 0): 3 steps, cost 2.5")
    player.press("Flow")
    player.hears("Arrows lead to (8, 0) from 7 cells.")
    player.press("Range")
    player.hears("reaches 7 cells")


def test_one_way_by_keyboard(player):
    player.open("S#..")
    player.press("Build", "Portal")
    player.page.get_by_label("One way").check()
    player.board.focus()
    player.keys("Enter Escape")
    player.hears("No portal was placed.")
    player.keys("Enter Right Enter")
    player.hears("A portal needs open ground.")
    player.keys("Right Enter")
    assert player.download().links == {((0, 0), (2, 0)): 1}


def test_a_one_way_portal_replaces_a_two_way_one(player):
    with_a_portal(player).page.get_by_label("One way").check()
    player.click(7, 0)
    player.click(1, 0)
    player.hears("A portal leads from (7, 0) to (1, 0)")
    assert player.download().links == {((7, 0), (1, 0)): 0.5}
    player.press("Undo")
    assert player.download().links == BOTH_WAYS


def test_by_touch(phone):
    phone.press("Build", "Portal")
    phone.tap(4, 3)
    phone.tap(6, 4)
    phone.press("Walk")
    phone.tap(6, 4)
    phone.hears("Reached (6, 4) in 2 steps for a cost of 2.")


def test_portals_keep_their_letters(player, visit):
    def pictures(each):
        """Of the first end of each portal."""
        picture, reach = each.picture(layer=1), int(each.cell_size() / 2)
        middles = [each.pixel_of(*first) for first, _ in portals]
        return [picture[y - reach : y + reach, x - reach : x + reach].tobytes() for y, x in middles]

    portals = [((9, 9), (8, 9)), ((0, 0), (1, 0)), ((4, 5), (4, 6))]
    player.press("Build", "Portal")
    first = None
    for ends in portals:
        for cell in ends:
            player.click(*cell)
        first = first or pictures(player)[0]
    before, link = pictures(player), player.copied("Share link")
    assert (before[0], len(set(before))) == (first, 3)
    player.reload()
    assert pictures(player) == pictures(visit(link)) == before
