"""The small workspace that a release is run on, with a notes folder and a team's repository beside it."""

import json

from support.disk import write
from support.documents import pdf_of, word_of
from support.history import record

PAY = '''RETRY_LIMIT = 5


def refund(order):
    """Gives the money back, less the restocking fee."""
    return order.total - restocking_fee(order)


def restocking_fee(order):
    return order.total // 10 if order.opened else 0
'''
FILES = {
    "pay.py": PAY,
    "till.py": "from pay import refund\n\n\ndef close_return(order):\n    return refund(order)\n",
    "postage.py": "def postage(parcel):\n    return 4 + parcel.kilos * 2\n",
    "docs/returns.md": "# Returns\n\nA customer may return goods within thirty days, and `refund` pays.\n",
    "docs/adr/0001-cheques.md": "# Pay by cheque\n\nStatus: deprecated\n\nSuppliers get a cheque by post.\n",
    "drafts/plan.md": "# Plan\n\nSell marmalade.\n",
    "long.txt": "A ledger of walnuts.\n" * 3000,
    ".env": "TILL_CODE=1234\n",
    "questions.csv": "question,expected\nWhat does refund return?,pay.py:4-6\nWho feeds the zebra?,\n",
    ".ibid.toml": (
        'version = 1\nembedder = "minilm"\nmodel = "shop:1b"\nexclude = ["drafts/", "questions.csv"]\n'
        "max_file_bytes = 50000\nevidence_chars = 3000\n"
    ),
}
VAULT = {"suppliers.md": "# Suppliers\n\nThe pottery in Delft delivers teapots every second Thursday.\n"}
BILLING = {"tax.py": 'def sales_tax(amount):\n    """Books are exempt."""\n    return amount * 21 // 100\n'}

WARRANTY = (
    "Every kettle carries a warranty of two years, counted from the day on which it left the warehouse. "
    "The warranty covers the heating element and the switch, but it does not cover limescale."
)
COURIERS = (
    "Couriers collect parcels from the loading dock at four in the afternoon. A parcel that misses the "
    "collection waits in the locked cage until the next working day."
)
STOCKTAKING = (
    "Stocktaking happens on the last Sunday of each quarter, when the doors stay shut. Two people count each "
    "shelf separately, and a third settles any difference between them."
)


def make_shop(place):
    documents = {"terms.pdf": pdf_of(_terms), "staff.docx": word_of(_staff), "sales.ipynb": _sales()}
    record(place / "shop", "Open the shop", FILES | documents | {"pay.py": PAY.replace("// 10", "// 5")})
    message = "Halve the restocking fee\n\nCustomers complained that a fifth of the price was too much."
    record(place / "shop", message, {"pay.py": PAY}, date="2024-04-09")
    record(place / "billing", "Charge sales tax", BILLING)
    write(place / "vault", VAULT)


def _terms(pdf):
    """Wrapped lines, columns and page numbers are what PDF libraries read differently."""

    def section(title, text, left, width):
        pdf.set_xy(left, 60)
        pdf.set_font(style="B", size=16)
        pdf.cell(text=title)
        pdf.set_xy(left, 90)
        pdf.set_font(style="", size=10)
        pdf.multi_cell(width, 13, text, align="L")

    pdf.add_page()
    section("Warranty", WARRANTY, 50, 400)
    pdf.text(290, 810, "1")
    pdf.add_page()
    section("Couriers", COURIERS, 50, 220)
    section("Stocktaking", STOCKTAKING, 320, 220)
    pdf.text(290, 810, "2")


def _staff(document):
    document.add_heading("Holidays", 1)
    document.add_paragraph("Each cashier has twenty-six days of holiday a year.")
    document.add_heading("Uniforms", 1)
    document.add_paragraph("Aprons are green, and the laundry washes them on Fridays.")


def _sales():
    code = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells = [
        {"cell_type": "markdown", "source": "# Sales\n\nUmbrellas sell best in November."},
        {**code, "source": "def weekly_takings(days):\n    return sum(day.takings for day in days)"},
    ]
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"language_info": {"name": "python"}}}
    return json.dumps({**notebook, "cells": [{**cell, "metadata": {}} for cell in cells]})
