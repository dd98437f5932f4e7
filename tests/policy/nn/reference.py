"""`Model.forward` in PyTorch."""

import torch

from lamplighter.learn.torch_backend import TorchBackend
from lamplighter.policy.nn.network import Network


class ReferenceModel(torch.nn.Module):
    def __init__(self, weights, dtype=torch.float32):
        super().__init__()
        matrices = {name: torch.tensor(x, dtype=dtype) for name, x in weights.matrices.items()}
        self._network = Network(weights.config, TorchBackend(matrices))

    def forward(self, spatial_features, global_features, actor_rows):
        levels = self._network.encode(spatial_features, global_features)
        features = self._network.decode(levels).flatten(0, 2).index_select(0, actor_rows)
        return self._network.apply_policy_head(features), self._network.apply_value_head(levels)


def convert_inputs(spatial_features, global_features, actor_cells, actor_offsets):
    """From the arguments of `Model.forward` to those of `ReferenceModel.forward`."""
    views = torch.repeat_interleave(torch.tensor(actor_offsets).diff().long())
    actor_rows = views * spatial_features.shape[1] ** 2 + torch.tensor(actor_cells)
    return torch.tensor(spatial_features), torch.tensor(global_features), actor_rows
