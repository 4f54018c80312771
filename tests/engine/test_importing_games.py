import pickle

import pcgsl
from tests.support import finish, outcome

MINE = "import hearts\nStrategy lowest { choose card(options) { return min(options) } }"


def test_a_bundled_game_can_be_given_a_strategy(write):
    bundled, game = pcgsl.load("hearts"), pcgsl.load(write(MINE, "hearts.pcgsl"))
    assert set(game.strategies) == {"lowest", *bundled.strategies}
    assert game.description == bundled.description
    assert outcome(finish(game.start(seed=1))) == outcome(finish(bundled.start(seed=1)))


def test_the_imported_game_is_kept_with_a_state(load):
    state = load(MINE).start(seed=1, seats={0: "lowest"})
    assert outcome(finish(pickle.loads(pickle.dumps(state)))) == outcome(finish(state))


def test_a_file_keeps_its_own_description(load):
    assert load("// Mine\n" + MINE).description == "Mine"
