"""The front desk, where members borrow and return books."""

from library.loans import close_loan, open_loan


def borrow(member, book, today):
    """Hand a book to a member who has room for another."""
    if len(member.loans) >= member.limit:
        raise ValueError("too many books on loan")
    return open_loan(member, book, today)


def take_back(loan, today):
    """Accept a book at the desk and put it on the shelf again."""
    receipt = close_loan(loan, today)
    loan.book.shelved = True
    return receipt
