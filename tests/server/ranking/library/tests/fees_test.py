from library.fees import late_fee


def check_late_fee_stops_at_the_price():
    assert late_fee(1, 900) == 25
    assert late_fee(100, 900) == 900
