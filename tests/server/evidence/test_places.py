import pytest

from ibid_server.query.parsing import parse_query

STEPS = "".join(f"\tledger.Note{n}(order)\n" for n in range(60))
FILES = {
    "ui/handler.go": f"package ui\n\nfunc Show(order Order) {{\n{STEPS}}}\n\n"
    "func Charge(order Order) error {\n"
    '\treturn fmt.Errorf("card %s was declined after %d tries", order.Card, 3)\n}\n',
    "ui/routes.go": "package ui\n\nfunc Route(order Order) {\n\tCharge(order)\n}\n",
    "api/handler.go": "package api\n\nfunc List() {}\n",
    "server.go": "package main\n\nfunc main() {}\n",
    "my notes/road map.md": "# Plans\n\nSell teapots.\n",
    "shop/stock.py": 'SOLD_OUT = "No more {item} in the warehouse"\n\n\ndef take(item, count):\n'
    '    if count > 9:\n        raise ValueError(f"cannot take {count} of {item!r} at once")\n'
    "    return SOLD_OUT.format(item=item)\n",
    "shop/till.py": "from shop.stock import take\n\n\n"
    "def ring_up(basket):\n    take(basket.first, basket.size)\n",
}
SETTINGS = {"evidence_chars": 900}


def lines_read(answer):
    return [
        f"{one.path}:{line}" for one in answer.sources for line in range(one.start_line, one.end_line + 1)
    ]


@pytest.fixture
def ask(workspace):
    shop = workspace(FILES, **SETTINGS)
    return lambda text, **options: shop.ask(text, generate=False, **options)


def test_every_line_of_a_file_is_read_when_it_is_named_however_little_room_there_is(workspace):
    shop = workspace(FILES, evidence_chars=20)
    for line in range(1, FILES["ui/handler.go"].count("\n") + 1):
        answer = shop.ask(f"Explain ui/handler.go:{line}", generate=False)
        assert f"ui/handler.go:{line}" in lines_read(answer)
        assert answer.citations[0].start_line <= line <= answer.citations[0].end_line


@pytest.mark.parametrize(
    ("question", "lines"),
    [
        ("Explain handler.go:40", ["ui/handler.go:40"]),
        ("Explain handler.go:3", ["ui/handler.go:3", "api/handler.go:3"]),
        ("Compare ui/handler.go:5-7, ui/handler.go:8 and till.py:5", ["ui/handler.go:8", "shop/till.py:5"]),
        ("Is my notes/road map.md:3 still true?", ["my notes/road map.md:3"]),
        ("Explain C:\\work\\shop\\till.py:5 kind:note", ["shop/till.py:5"]),
    ],
)
def test_places_as_people_write_them(ask, question, lines):
    read = lines_read(ask(question))
    assert set(lines) <= set(read) and len(read) == len(set(read))


@pytest.mark.parametrize(
    ("question", "said"),
    [("Explain till.py:90", "the file has 5 lines"), ("Explain tills.py:2", "is not among the files")],
)
def test_a_place_that_does_not_exist_is_said_not_to(ask, question, said):
    answer = ask(question)
    assert answer.kind == "abstained" and said in answer.text


def test_a_frame_goes_by_its_function_when_that_has_moved_and_a_library_s_is_passed_over(ask):
    answer = ask(
        "panic: boom\nnet/http.(*conn).serve(0xc0)\n\t/usr/local/go/src/net/http/server.go:3 +0x1\n"
        "x.y/ui.Charge({0x1})\n\t/build/ui/handler.go:20 +0x1d"
    )
    assert [one.label for one in answer.citations[:2]] == ["ui/handler.go:66-68", "ui/routes.go:3-4"]
    assert answer.notices == ["ui/handler.go:20 is no longer in Charge, so that was read, from line 66."]


def test_a_place_beside_a_deep_trace_is_read_too(ask):
    trace = "".join(f'  File "/srv/ui/handler.go", line {line}, in Show\n' for line in range(5, 60, 7))
    assert "shop/till.py:5" in lines_read(ask(f"{trace}Has till.py:5 to do with it?"))


def test_a_frame_that_quotes_its_line_goes_by_that(ask):
    answer = ask('File "/srv/shop/stock.py", line 2, in take\n    return SOLD_OUT.format(item=item)')
    assert answer.notices == ["What was shop/stock.py:2 is now line 7."]


@pytest.mark.parametrize(
    ("message", "maker", "caller"),
    [
        (
            'level=ERROR msg="card 4242 was declined after 3 tries" user=7',
            "ui/handler.go:67",
            "ui/routes.go:4",
        ),
        ("ValueError: cannot take 12 of 'Oolong' at once", "shop/stock.py:6", "shop/till.py:5"),
        ('Why do I get "No more TeaPots in the warehouse"?', "shop/stock.py:1", "shop/stock.py:7"),
    ],
)
def test_a_message_leads_to_its_line_and_to_its_callers(ask, message, maker, caller):
    answer = ask(message)
    read, first = lines_read(answer), answer.citations[0]
    assert maker in [f"{first.path}:{line}" for line in range(first.start_line, first.end_line + 1)]
    assert caller in read


def test_the_failure_is_found_in_a_long_coloured_log(ask):
    noise = [f"INFO served kind:snapshot path:/x/{n} in 3 ms, 0 errors" for n in range(3000)]
    failure = "\x1b[31mERROR\x1b[0m card 4242 was declined after 3 tries"
    answer = ask("Why does this fail?", material="\n".join([*noise, failure, *noise]))
    assert answer.citations[0].symbol == "Charge" and "The input is long" in answer.notices[0]


def test_a_trace_in_a_json_log_is_read(ask):
    log = r'{"error": "Traceback:\n  File \"/srv/shop/till.py\", line 5, in ring_up\nKeyError"}'
    assert ask("What went wrong?", material=log).citations[0].symbol == "ring_up"


def test_a_diff_leads_to_the_changed_lines_and_their_callers(ask):
    diff = "--- a/shop/stock.py\n+++ b/shop/stock.py\n@@ -5 +5 @@\n-    if count > 5:\n+    if count > 9:\n"
    answer = ask("What does this affect?", material=diff)
    assert [one.symbol for one in answer.citations if one.path == "shop/till.py"] == ["ring_up"]
    assert answer.citations[0].symbol == "take"


def test_the_model_reads_the_material_and_the_line_and_other_material_is_answered_afresh(
    workspace, scripted_ollama
):
    shop = workspace(FILES, ollama_host=scripted_ollama.host)
    for code in (7, 8):
        assert not shop.ask("Why does this fail?", material=f"ui/handler.go:9: failed with {code}").cached
        prompt = scripted_ollama.sent()[-1]["messages"][-1]["content"]
        assert f"failed with {code}" in prompt and "this line:\n```\nledger.Note5(order)\n```" in prompt


def test_a_word_that_is_no_filter_here_is_text(ask):
    answer = ask("Where is take called with kind:snapshot or lang:pyhton path:shop")
    assert {one.path.partition("/")[0] for one in answer.sources} == {"shop"}
    assert "`kind:snapshot`" in answer.notices[0] and "Did you mean `python`?" in answer.notices[1]


@pytest.mark.parametrize(
    "question",
    [
        "Was macht ring_up?",
        "Wie funktioniert die Funktion Charge?",
        "Wo ist warehouse definiert?",
        "Wofür wird basket verwendet?",
        "Erkläre basket",
        "Wie lautet der Standardwert von SOLD_OUT?",
        "Où est défini le warehouse ?",
        "À quoi sert basket ?",
        "Comment marche basket ?",
        "Qu'est-ce que la fonction Charge renvoie ?",
        "Pourquoi utilise-t-on un ledger ?",
    ],
)
def test_a_question_in_german_or_french_is_answered(ask, question):
    assert ask(question).kind == "quoted"


@pytest.mark.parametrize(
    "question", ["What sections are contained in a Module?", "async file I/O operations"]
)
def test_english_is_not_taken_for_another_language(question):
    assert parse_query(question).language == ""


@pytest.mark.parametrize("question", ["Wie funktioniert Kubernetes?", "Où est défini le timeout ?"])
def test_such_a_question_is_still_refused_for_its_topic(ask, question):
    answer = ask(question)
    assert answer.kind == "abstained" and "funktioniert" not in answer.text and "défini" not in answer.text
