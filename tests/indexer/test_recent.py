from ibid_indexer.recent import Recent


def test_the_result_used_longest_ago_makes_room():
    recent, made = Recent(1_000_000), []
    for key in "abacab":
        recent.get(key, lambda key=key: made.append(key) or (range(400_000),))
    assert made == list("abcb")


def test_a_result_larger_than_all_the_room_is_given_and_not_kept():
    recent = Recent(0)
    assert [recent.get("key", lambda n=n: (range(10**7), n))[1] for n in range(2)] == [0, 1]
