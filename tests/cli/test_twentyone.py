import json

from tests.support import outside_file

HIT_OR_STAY = "Type 'h' to hit and 's' to stay:\n"
AGAIN = "Play again? [y/n]\n"
DEALT = f"Dealer: ? 7-D\nPlayer: 10-H 9-S \n{HIT_OR_STAY}"
SETTLED = f"Dealer: K-C 7-D \nWin 19 17\n\n{AGAIN}"
STACKED = ("twentyone", 1, "--stack", "10H KC 9S 7D")


def test_every_transcript(pcgsl):
    transcripts = json.loads(outside_file("reference/twentyone.json").read_text())
    assert transcripts
    for each in transcripts:
        assert pcgsl("twentyone", each["seed"], typed=each["input"]) == (0, each["output"], "")


def test_stack(pcgsl):
    assert pcgsl(*STACKED, typed="s\nn\n") == (0, DEALT + SETTLED, "")


def test_a_bad_key_asks_again(pcgsl):
    ran = pcgsl(*STACKED, typed="x\n\nS\nh\nn\n")
    assert ran[:2] == (0, DEALT + 2 * HIT_OR_STAY + SETTLED + AGAIN)


def test_the_end_of_input_ends_it_quietly(pcgsl):
    assert pcgsl(*STACKED) == (0, DEALT, "")
    assert pcgsl(*STACKED, typed="s\n") == (0, DEALT + SETTLED, "")


def test_seeds_are_taken_as_c_takes_them(pcgsl):
    for seed, same in ((0, 1), (2**32 + 5, 5), (-1, 2**32 - 1)):
        assert pcgsl("twentyone", seed) == pcgsl("twentyone", same)
