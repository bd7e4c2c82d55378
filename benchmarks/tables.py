"""Results as Markdown, ready for the docs."""


def print_table(title, note, header, rows):
    print(f"### {title}\n\n{note}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join("" if cell is None else str(cell) for cell in row) + " |")
    print(flush=True)
