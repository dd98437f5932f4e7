import hashlib

from lamplighter.arena.bot_spec import compute_bot_hash, load_bot_spec
from tests.arena.bots import write_bot


def test_a_controller_attachment_counts_only_if_the_bot_refers_to_it(tmp_path):
    def compute_hash():
        return compute_bot_hash(load_bot_spec(tmp_path))

    source = b"class Squat: ..."
    attachment = write_bot(tmp_path) / f"controller-{hashlib.sha256(source).hexdigest()[:12]}.py"
    expected = compute_hash()
    attachment.write_bytes(source)
    strategy = f'version = 2\nextends = "planner"\ncontrollers = ["{attachment.name}:Squat"]'
    (tmp_path / "tuned.toml").write_text(strategy)
    assert compute_hash() == expected

    attachment.write_bytes(source + b"  # edited")
    assert compute_hash() != expected

    attachment.unlink()
    (tmp_path / "config.py").write_text("STRATEGY = 'tuned.toml'")
    expected = compute_hash()
    attachment.write_bytes(source)
    assert compute_hash() != expected
