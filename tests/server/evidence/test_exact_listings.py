"""TODOs, folders, tags and days."""

from support.exact import places, said

FILES = {
    "src/api/users.py": '# TODO: paging\nLABEL = "TODO"  # not one\nx = 1  # todo: rename\n',
    "src/api/v1/old.js": "class Todo {}\nf(/* FIXME */ 1);\n",
    "web/api/page.js": "export const page = 1;\n",
    "Daily/2024-05-03.md": "Swam in the lake. #sport\n\nTODO buy a towel\n",
    "Daily/2024-03-05.md": "Signed the mortgage.\n",
    "Daily/2023-03-09.md": "Ran. #sport\n",
}
ROWS = {
    "Where are the FIXMEs?": "FIXME stands on 1 line of comments and notes.",
    "Where is the Todo class?": "",
    "What is in the src/api folder?": "src/api/ holds 2 indexed files: users.py and v1/.",
    "What is in the api folder?": "src/api/ holds 2 indexed files: users.py and v1/. web/api/ holds 1 "
    "indexed file: page.js.",
    "Which classes are in src/api?": "",
    "Which notes are tagged sport?": "The tag sport is on 2 notes: Daily/2023-03-09.md and "
    "Daily/2024-05-03.md.",
    "Which notes are not tagged sport?": "",
    "What did I do on 2024-05-03?": "1 note is dated on 2024-05-03.",
    "What did I do in March?": "2 notes are dated in March.",
    "What did I do in March 2024?": "1 note is dated from 2024-03-01 to 2024-03-31.",
    "What did I do after March 5th, 2024?": "",
    "Which mortgage did I sign in March?": "",
}


def test_listings(workspace):
    ws = workspace(FILES)
    assert {question: said(ws, question) for question in ROWS} == ROWS


def test_a_todo_counts_in_comments_and_notes_only(workspace):
    found = places(workspace(FILES), "List all TODOs")
    assert found == ["Daily/2024-05-03.md:3", "src/api/users.py:1", "src/api/users.py:3"]


def test_a_long_list_says_that_it_is_cut(workspace):
    ws = workspace({"a.py": "".join(f"x{n} = 1  # TODO {n}\n" for n in range(70))})
    assert "The first 60 of 70 are shown" in said(ws, "List all TODOs")
