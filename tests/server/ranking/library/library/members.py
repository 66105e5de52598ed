"""The people who hold a card."""

from library.people import Person


class Member(Person):
    limit = 5

    def __init__(self, name):
        super().__init__(name)
        self.loans = []
