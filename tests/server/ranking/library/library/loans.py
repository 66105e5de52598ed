"""Loans and their due dates."""

from library.fees import late_fee

LOAN_DAYS = 21


def open_loan(member, book, today):
    member.loans.append((book, today + LOAN_DAYS))
    return member.loans[-1]


def close_loan(loan, today):
    """End a loan, and settle what is owed for it."""
    loan.member.loans.remove(loan)
    return late_fee(today - loan.due, loan.book.price)
