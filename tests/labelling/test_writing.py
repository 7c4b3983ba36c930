from zice.cli.main import main


def test_a_table_in_blocks_is_the_same_and_a_review_page_is_bounded(
    finished_run, model, tmp_path, monkeypatch, caplog
):
    command = ["label", str(finished_run / "data/scans"), "--model", str(model), "--whole"]
    assert main([*command, "--output", str(tmp_path / "one.csv")]) == 0
    monkeypatch.setattr("zice.labelling.writing.BLOCK", 2)
    monkeypatch.setattr("zice.labelling.writing.MAX_REVIEWED", 3)
    review = ["--review", str(tmp_path / "review")]
    assert main([*command, "--output", str(tmp_path / "blocks.csv"), *review]) == 0
    assert (tmp_path / "blocks.csv").read_bytes() == (tmp_path / "one.csv").read_bytes()
    shown = (tmp_path / "review/data.js").read_text()
    assert "scan2.png" in shown and "scan3.png" not in shown and "first 3 scans" in caplog.text
