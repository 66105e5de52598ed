"""A word finds its other forms, in the language of the note that has them."""

import pytest

NOTES = {
    "Sicherung": "Sicherungen laufen jede Nacht und werden nach einem Monat gelöscht.",
    "Haus": "Die Häuser an der Straße sind aus dem letzten Jahrhundert.",
    "Frist": "Die Kündigungsfrist ist mit dem Vermieter noch nicht geklärt.",
    "cheval": "Les chevaux sont dans le pré avec leurs poulains depuis ce matin.",
    "guardar": "Las copias se guardan durante treinta días en el disco externo.",
    "fattura": "Le fatture sono nella cartella blu che si trova sulla scrivania.",
    "fiets": "De fietsen staan in de schuur en het slot ligt op een plank.",
    "bil": "Jag har ställt bilarna i garaget eftersom det inte finns plats här.",
    "talo": "Avain on talossa, mutta se ei ole minun eikä myöskään sinun.",
    "faktura": "Nie wiem jeszcze, czy mam się zająć fakturami, które są już u nas.",
    "kitap": "Bu kitapları daha sonra ve bir kez daha okumak için sakladım.",
    "λογαριασμός": "Οι λογαριασμοί είναι στο συρτάρι και θα τους πληρώσω αύριο.",
    "किताब": "मेरी किताबें मेज़ पर हैं और मैं उन्हें कल पढ़ूँगा।",
    "كتاب": "وضعت الكتاب على الطاولة في الغرفة التي كان فيها.",
    "beli": "Saya akan membeli sayur itu di pasar yang ada di sana.",
    "knyga": "Vakar skaičiau įdomias knygas bibliotekoje.",
    "Zwiebel": "Einkauf: Zwiebeln, Mehl",
}


def test_one_word_finds_its_other_form_in_each_language(workspace):
    paths = {word: f"{number}.md" for number, word in enumerate(NOTES)}
    ws = workspace({paths[word]: text for word, text in NOTES.items()})
    assert {word: ws.paths(word) for word in NOTES} == {word: [path] for word, path in paths.items()}


def test_the_forms_of_one_word_count_as_one_word(workspace):
    ws = workspace(
        {
            "forms.md": "Das Kind und die Kinder sind mit den Kindern des Kindes da.",
            "both.md": "Die Kinder sind mit ihren neuen Fahrrädern nach der Schule da.",
        }
    )
    assert ws.paths("Kind Fahrrad") == ["both.md", "forms.md"]


def test_english_notes_get_no_foreign_stemmer(workspace):
    ws = workspace({"de.md": NOTES["Sicherung"], "en.md": "The corner and the banner are blue."})
    assert ws.paths("corn") == []


def test_no_stemmer_is_guessed_for_an_english_question_or_a_list_of_names(workspace):
    names = "".join(f"corner\nbanner_{number}\n" for number in range(30))
    assert workspace({"names.txt": names}).paths("corn") == []
    unknown = workspace({"a.md": NOTES["knyga"]})
    assert (unknown.paths("knygoje"), unknown.paths("What is in the knygoje?")) == (["a.md"], [])


@pytest.mark.parametrize(
    "question", ["Wann wird eine Rechnung archiviert?", "Wann muss ich die Rechnung abheften?", "Rechnung"]
)
def test_a_question_is_answered_from_the_paragraph_with_another_form(workspace, question):
    others = "".join(f"Der Schlüssel {number} liegt unter der Matte.\n\n" for number in range(5))
    ws = workspace({"a.md": f"{others}Rechnungen werden im Januar archiviert.\n", "b.md": NOTES["Haus"]})
    answer = ws.ask(question, generate=False)
    assert (answer.kind, "im Januar" in answer.text) == ("quoted", True)


def test_a_note_that_is_saved_later_is_found_too(workspace):
    ws = workspace({"a.md": NOTES["Haus"]})
    assert ws.paths("cheval") == []
    ws.write("b.md", NOTES["cheval"])
    assert ws.paths("cheval") == ["b.md"]
