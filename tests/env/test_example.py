import runpy

import torch

from tests.arena.bots import ROOT


def test_the_ppo_example_trains_and_plays(capsys):
    torch.set_num_threads(1)
    example = runpy.run_path(ROOT / "examples/ppo.py")
    torch.manual_seed(0)
    initial = example["Policy"]()
    torch.manual_seed(0)
    policy = example["train_policy"](seconds=0.5)
    assert not torch.equal(policy.stem.weight, initial.stem.weight)
    example["evaluate_policy"](policy, game_count=2)
    assert "of 2 games" in capsys.readouterr().out
