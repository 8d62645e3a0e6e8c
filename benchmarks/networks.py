"""The networks of `neural.py`, and their training. Only these two files need PyTorch."""

import copy
import math

import torch
from torch import nn
from torch.nn import functional

PAD, EDGE, UNKNOWN = range(3)
_BATCH, _EMBEDDING = 32, 32
# The development loss is measured after so many steps, and may fail to fall so many times.
_CHECKED, _PATIENCE = 25, 10
# Under this loss there is nothing left to learn from the development words.
_SOLVED = 0.002


class Encoder:
    def __init__(self, words):
        symbols = sorted({symbol for word in words for symbol in word})
        self.codes = {symbol: code for code, symbol in enumerate(symbols, UNKNOWN + 1)}
        self.size = len(symbols) + UNKNOWN + 1

    def __call__(self, words):
        rows = [[EDGE, *(self.codes.get(s, UNKNOWN) for s in word), EDGE] for word in words]
        return nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True)


class Gru(nn.Module):
    """It classifies by its last state, and by the most that each unit reached on the way."""

    def __init__(self, symbols, width):
        super().__init__()
        self.embedding = nn.Embedding(symbols, _EMBEDDING)
        self.gru = nn.GRU(_EMBEDDING, width, batch_first=True)
        self.output = nn.Linear(2 * width, 1)

    def forward(self, codes):
        states, padding = self.gru(self.embedding(codes))[0], codes == PAD
        last = states[torch.arange(len(codes)), (~padding).sum(1) - 1]
        return self.output(torch.cat([last, _highest(states, padding)], 1))[:, 0]


class Transformer(nn.Module):
    """Two layers of four heads, which know distances by a bias (Press, Smith and Lewis 2022).

    So it can read words that are longer than any that it has seen. Two heads look each way.
    """

    def __init__(self, symbols, width):
        super().__init__()
        self.embedding = nn.Embedding(symbols, width)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, 4, 2 * width, 0.0, batch_first=True, norm_first=True)
            for _ in range(2)
        )
        self.output = nn.Linear(width, 1)

    def forward(self, codes):
        places, padding = torch.arange(codes.shape[1]), codes == PAD
        back = places[:, None] - places
        distances = torch.stack([back, -back, back, -back]).float()
        slopes = torch.tensor([1, 1, 1 / 16, 1 / 16])[:, None, None]
        bias = (-slopes * distances).masked_fill(distances < 0, -1e4)
        bias = bias.masked_fill(padding[:, None, None], -1e4).flatten(0, 1)
        states = self.embedding(codes)
        for layer in self.layers:
            states = layer(states, bias)
        return self.output(_highest(states, padding))[:, 0]


class LanguageModel(nn.Module):
    """A GRU that gives the log probability of each symbol, and of the word's end."""

    def __init__(self, symbols, width):
        super().__init__()
        self.embedding, self.dropout = nn.Embedding(symbols, _EMBEDDING), nn.Dropout(0.2)
        self.gru = nn.GRU(_EMBEDDING, width, batch_first=True)
        self.output = nn.Linear(width, symbols)

    def forward(self, codes):
        states = self.dropout(self.gru(self.dropout(self.embedding(codes[:, :-1])))[0])
        logits = self.output(states).transpose(1, 2)
        return -functional.cross_entropy(logits, codes[:, 1:], ignore_index=PAD, reduction="none")


def _highest(states, padding):
    return states.masked_fill(padding[..., None], -math.inf).amax(1)


def label_loss(network, codes, labels):
    return functional.binary_cross_entropy_with_logits(network(codes), labels)


def symbol_loss(network, codes):
    return -network(codes).sum() / (codes[:, 1:] != PAD).sum()


def trained(kind, symbols, width, rate, loss, training, development, steps):
    """By AdamW. It gives the network as it was at its least development loss, and that loss."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    # PyTorch's fast path for inference takes an attention bias for a mask.
    torch.backends.mha.set_fastpath_enabled(False)
    network = kind(symbols, width)
    optimiser = torch.optim.AdamW(network.parameters(), rate)
    least, best, idle = math.inf, network, 0
    for step in range(1, steps + 1):
        chosen = torch.randperm(len(training[0]))[:_BATCH]
        codes, *labels = (each[chosen] for each in training)
        optimiser.zero_grad()
        loss(network.train(), codes[:, : (codes != PAD).sum(1).max()], *labels).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        if step % _CHECKED == 0:
            with torch.no_grad():
                found = loss(network.eval(), *development).item()
            idle += 1
            if found < least:
                least, best, idle = found, copy.deepcopy(network), 0
            if idle == _PATIENCE or least < _SOLVED:
                break
    return best.requires_grad_(False), least
