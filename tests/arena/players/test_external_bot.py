import os
import shlex
import sys
import tarfile

import pytest

from lamplighter import InputError, play
from lamplighter.arena.bot_spec import load_bot_spec
from lamplighter.arena.players.languages import find_entry_point
from tests.arena.bots import RANDOM_BOT_SOURCE, ROOT, write_bot

PYTHON = shlex.quote(sys.executable)
KIT_SOURCES = {
    "compiled": {
        "main.out": '#!/bin/sh\nwhile read l; do [ "$l" = D_DONE ] && echo "dst ok\nD_FINISH"; done'
    },
    "typescript": {
        "tsconfig.json": '{"compilerOptions": {"outDir": "dist", "types": []}}',
        "main.js": "throw new Error('a stale build')",
        "main.ts": """declare const process: any;
            process.stdin.on("data", (text: any) => {
              if (`${text}`.endsWith("D_DONE\\n")) process.stdout.write("dst ok\\nD_FINISH\\n");
            });""",
    },
}


def get_action_commands(replay, team=0):
    return [[command for command in turn[team] if command[0] in "mbr"] for turn in replay.commands]


def test_every_form_of_one_bot_plays_the_same_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    directory = write_bot(tmp_path / "my bot", RANDOM_BOT_SOURCE)
    with tarfile.open("submission.tar.gz", "w:gz") as archive:
        archive.add(directory, ".")
    expected = get_action_commands(play("my bot/main.py", "idle", seed=2, size=12))
    assert sum(map(len, expected)) > 30
    for form in (
        "my bot/",
        "kaggle:my bot/main.py",
        "kaggle:my bot",
        "submission.tar.gz",
        f"cmd:{PYTHON} 'my bot/main.py'",
        f"cmd:{PYTHON} -u '{directory}/main.py'",
        f"""cmd:sh -c 'cd "my bot" && exec "$0" main.py' {PYTHON}""",
    ):
        assert get_action_commands(play(form, "idle", seed=2, size=12)) == expected, form
    assert sorted(path.name for path in directory.iterdir()) == ["agent.py", "main.py"]


def test_a_compiled_entry_point_takes_precedence_over_main_py(tmp_path):
    write_bot(tmp_path, "raise SystemExit")
    (tmp_path / "main.c").write_text(
        "#include <stdio.h>\n#include <string.h>\nint main() { char line[99];"
        ' while (fgets(line, 99, stdin)) if (!strcmp(line, "D_DONE\\n"))'
        ' { puts("dc 1 2\\nD_FINISH"); fflush(stdout); } }'
    )
    assert play(tmp_path, "idle", size=12).commands[5][0] == ["dc 1 2"]
    (tmp_path / "main.c").write_text("int main( {")
    with pytest.raises(InputError, match=r"does not compile: main\.c:1"):
        load_bot_spec(tmp_path)


def test_external_bots_run_on_the_chosen_python_with_one_thread(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nCHOSEN=yes exec {PYTHON} "$@"\n')
    python.chmod(0o755)
    write_bot(tmp_path / "bot", "return [os.environ['CHOSEN'], os.environ['OMP_NUM_THREADS']]")
    replay = play(
        load_bot_spec("bot", "./python"), load_bot_spec("kaggle:bot", "./python"), size=12
    )
    assert replay.commands[0] == (["yes", "1"], ["yes", "1"])


@pytest.mark.parametrize("kit", KIT_SOURCES)
def test_a_kits_own_program_runs_and_not_its_kaggle_wrapper(tmp_path, monkeypatch, kit):
    monkeypatch.setenv("PATH", f"{ROOT}/node_modules/.bin:{os.environ['PATH']}")
    for name, source in {"main.py": "def agent(*_): ...", **KIT_SOURCES[kit]}.items():
        (tmp_path / name).write_text(source)
        (tmp_path / name).chmod(0o755)
    assert play(tmp_path, "idle", size=12).commands[3][0] == ["dst ok"]


def test_the_java_kit_starts_from_bot_java(tmp_path):
    for name in "main.py", "Bot.java":
        (tmp_path / name).touch()
    assert find_entry_point(tmp_path) == "Bot.java"


def test_a_kaggle_agent_may_wrap_its_action(tmp_path):
    write_bot(tmp_path, "return {'submission': ['m u_1 n']} if observation.step else {'a': 1}")
    commands = play(f"kaggle:{tmp_path}/agent.py", "idle", size=12).commands
    assert (commands[0][0], commands[1][0]) == ([], ["m u_1 n"])


def test_a_kaggle_agent_cannot_import_a_sibling_after_loading(tmp_path):
    write_bot(tmp_path, "import neighbour")
    (tmp_path / "neighbour.py").touch()
    with pytest.raises(InputError, match="No module named 'neighbour'"):
        play(f"kaggle:{tmp_path}/agent.py", "idle", size=12)
