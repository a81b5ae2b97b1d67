"""Add a sentence to a real document, so that it has other content and must be read again."""

import io

import docx
import pypdfium2
from reportlab.pdfgen.canvas import Canvas


def amend(path, sentence, *, pages=None):
    """A PDF gets a last page, after keeping only its first `pages`."""
    if path.suffix == ".docx":
        document = docx.Document(path)
        document.add_paragraph(sentence)
        document.save(path)
    elif path.suffix == ".pdf":
        canvas = Canvas(page := io.BytesIO(), invariant=True)
        canvas.drawString(72, 500, sentence)
        canvas.save()
        with pypdfium2.PdfDocument(path.read_bytes()) as pdf:
            while pages and len(pdf) > pages:
                pdf.del_page(len(pdf) - 1)
            pdf.import_pages(pypdfium2.PdfDocument(page.getvalue()))
            pdf.save(path)
    else:
        start, end, rest = path.read_bytes().rpartition(b"</p>" if b"</main>" not in path.read_bytes() else b"</main>")
        path.write_bytes(start + f"<p>{sentence}</p>".encode() + end + rest)
