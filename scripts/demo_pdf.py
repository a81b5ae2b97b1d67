"""Write the demonstration bundle's PDF. The same version of reportlab gives the same bytes.

python scripts/demo_pdf.py
"""

from pathlib import Path

from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

TARGET = Path(__file__).parent.parent / "src/ask_okf/demo/manual/ferry-pass.pdf"
TITLE = "Ferry Pass rules"
FIRST_PRINTED_PAGE = 41

BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=10, leading=13, spaceAfter=8)
ITEM = ParagraphStyle("item", BODY, leftIndent=18, spaceAfter=4)
H1, H2, H3 = (
    ParagraphStyle(f"h{size}", BODY, fontName="Helvetica-Bold", fontSize=size, leading=size * 1.2, spaceBefore=10)
    for size in (20, 14, 11)
)
FARES = [["Crossing", "Fare with a pass"], ["Gull Rock", "£1.20"], ["Seal Point", "£2.40"], ["The mainland", "£4.75"]]

STORY = [
    Paragraph(TITLE, H1),
    Paragraph("These rules are invented, like the ferry and the Isle of Fable.", BODY),
    Paragraph("Who can hold a pass", H2),
    Paragraph("7.1 An islander can hold a Ferry Pass, except as paragraph 7.5 provides, if they:", BODY),
    Paragraph("(a) are aged 66 or over, or", ITEM),
    Paragraph("(b) cross to school<super>1</super> on three days a week or more.", ITEM),
    Paragraph("Fares", H2),
    Paragraph("7.2 A pass holder is charged the fare in Table 1 for each crossing.", BODY),
    Paragraph("Table 1: Fares for a single crossing", BODY),
    Table(FARES, style=[("GRID", (0, 0), (-1, -1), 0.5, "grey"), ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")]),
    Paragraph("Cancelled crossings", H2),
    Paragraph("Passengers stranded overnight", H3),
    Paragraph("7.3 The harbour office refunds the fare.", BODY),
    PageBreak(),
    Paragraph("7.4 The harbour office also refunds up to £55 for a bed and breakfast.", BODY),
    Paragraph("Ferry crew", H2),
    Paragraph("7.5 Members of the crew travel free, and are not issued with a pass.", BODY),
]


def furnish(canvas, document):
    width, height = A5
    canvas.setFont("Helvetica", 8)
    canvas.drawString(46, height - 28, "Isle of Fable Benefits Office (fictional)")
    canvas.drawCentredString(width / 2, 24, str(FIRST_PRINTED_PAGE + document.page - 1))
    if document.page == 1:
        canvas.line(46, 66, 140, 66)
        canvas.drawString(46, 54, "1 A college or an apprenticeship counts as school.")


if __name__ == "__main__":
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin"), 40)
    pdf = SimpleDocTemplate(str(TARGET), pagesize=A5, title=TITLE, author="", invariant=True, **margins)
    pdf.build(STORY, onFirstPage=furnish, onLaterPages=furnish)
