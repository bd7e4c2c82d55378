"""Small MediaWiki exports for tests."""

from xml.sax.saxutils import escape, quoteattr


def revision(number, text, day=1, *, first=False):
    """`text` None is hidden."""
    body = '<text deleted="deleted"/>' if text is None else f'<text bytes="{len(text.encode())}">{escape(text)}</text>'
    parent = "" if first else "<parentid>1</parentid>"
    return (
        f"<revision><id>{number}</id>{parent}<timestamp>2026-01-{day:02}T00:00:00Z</timestamp>"
        f"<contributor><id>999</id></contributor><model>wikitext</model>{body}</revision>\n"
    )


def page(number, title, *revisions, namespace=0, redirect=None):
    element = f"<redirect title={quoteattr(redirect)}/>" if redirect else ""
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns><id>{number}</id>{element}{''.join(revisions)}</page>"
    )


def article(number, title, text):
    return page(number, title, revision(10 * number, text, first=True))


def export(*pages, host="en.wikipedia.org"):
    site = f"<siteinfo><base>https://{host}/wiki/Main_Page</base></siteinfo>"
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{site}\n{"".join(pages)}</mediawiki>'
