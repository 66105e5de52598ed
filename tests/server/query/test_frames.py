import pytest

from ibid_server.query.frames import frames_in

DIFF = """\
diff --git a/pay.py b/pay.py
--- a/pay.py
+++ b/pay.py
@@ -10,4 +10,5 @@ def refund(order):
     total = order.total
-    fee = 1
+    fee = 2
+    tax = 3
     return total
--- a/gone.py
+++ /dev/null
@@ -1 +0,0 @@
-x = 1
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Explain src/pay.py:12.", ("src/pay.py", 12, 12, "")),
        ("look at total (`pay.py:12-20`)", ("pay.py", 12, 20, "")),
        ("see https://example.com/shop/pay.py#L3-L5", ("//example.com/shop/pay.py", 3, 5, "")),
        ("What do lines 3 to 5 of pay.py do?", ("pay.py", 3, 5, "")),
        ("pay.py, line 7", ("pay.py", 7, 7, "")),
        ("Makefile:4", ("Makefile", 4, 4, "")),
        ("web/[id].tsx(9,2): error TS2322", ("web/[id].tsx", 9, 9, "")),
        ("[src/main.rs:2:5] x = 1", ("src/main.rs", 2, 2, "")),
        ("Fatal error: boom in /srv/Cart.php on line 8", ("/srv/Cart.php", 8, 8, "")),
        ('File "a.py", line 1, in <module>\n    f()\n  File "b c.py", line 2, in f', ("b c.py", 2, 2, "f")),
        (
            "x.y/ui.(*handler).show.func1({0x1, 0x2})\n\t/app/h.go:256 +0x1d",
            ("/app/h.go", 256, 256, "ui.handler.show"),
        ),
        ("main.load(...) /app/main.go:9", ("/app/main.go", 9, 9, "main.load")),
        ("E\n    at async Cart.total (file:///srv/cart.js:3:9)", ("///srv/cart.js", 3, 3, "Cart.total")),
        (
            "E\n\tat com.shop.Cart.lambda$total$0(Cart.java:5)",
            ("com/shop/Cart.java", 5, 5, "com.shop.Cart.total"),
        ),
        (
            "   at Shop.Cart.Total(Int32 n) in C:\\src\\Cart.cs:line 6",
            ("/src/Cart.cs", 6, 6, "Shop.Cart.Total"),
        ),
        ("lib/cart.rb:4:in 'block in Cart#empty?'", ("lib/cart.rb", 4, 4, "Cart.empty?")),
        ("  3: shop::total::{{closure}}\n     at ./src/lib.rs:7:5", ("./src/lib.rs", 7, 7, "shop.total")),
        ("#1  0x0040 in total (n=1) at cart.c:12", ("cart.c", 12, 12, "total")),
        (DIFF, ("pay.py", 11, 12, "")),
    ],
)
def test_the_first_place_of_a_text(text, expected):
    frame = frames_in(text)[0]
    assert (frame.path, frame.line, frame.last, ".".join(frame.function)) == expected


def test_a_time_and_a_deleted_file_are_no_places():
    assert frames_in("at 12:30:45 on 2024-03-05, from 10.0.0.1:80") == ()
    assert len(frames_in(DIFF)) == 1
