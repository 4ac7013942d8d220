from support.mutations import read_damaged_file


def test_a_damaged_file_gives_a_result_or_our_own_error(tmp_path):
    outcomes = [read_damaged_file(seed, tmp_path) for seed in range(400)]
    assert 40 < sum(outcomes) < 360
