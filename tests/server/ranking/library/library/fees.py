"""What members pay."""

CENTS_A_DAY = 25


def late_fee(days_late, price):
    """The charge for a late return, never more than the book costs."""
    return min(max(days_late, 0) * CENTS_A_DAY, price)
