import json

import fcakg
from tests.drawing.explorer.content import Content


def test_long_names_and_values_are_cut_short(tmp_path):
    long, file = "word " * 20_000, tmp_path / "long.ttl"
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    file.write_text(
        f'<a:a> <a:r> "{long}" ; {label} "{long}" . <a:b> <a:r> "{long}" . <a:c> <a:r> 1 .'
    )
    result = fcakg.cluster(file, depth=1, values=True)
    content = Content(result.to_html())
    assert "word word" in json.dumps(content.clusters["descriptions"])
    for part in (content.entities, content.attributes, content.clusters):
        assert "word " * 4_001 not in json.dumps(part)
    assert len(result.to_svg()) < 20_000 and len(result.to_dot()) < 20_000
