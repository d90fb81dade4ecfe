"""Colour filter arrays, and examples for the demosaicers.

A demosaicer is given the square root of the light plus PEDESTAL, after white balance, and answers in the same terms.
"""

import random

import torch
from photos import Photos
from pixels import Dice, blurred, luma_of
from torch import Tensor

PEDESTAL = 0.002
SIDE = 120
# 0 is red, 1 green and 2 blue. The program shifts each mosaic so that it starts like this.
PATTERNS = {
    "bayer": torch.tensor([[0, 1], [1, 2]]),
    "x-trans": torch.tensor(
        [[int(c) for c in row] for row in ["110112", "112110", "201021", "112110", "110112", "021201"]]
    ),
}


def color_masks(pattern: Tensor, side: int, start: int = 0) -> Tensor:
    """3 x side x side, with a 1 where a colour is sampled."""
    places = (torch.arange(side) + start) % len(pattern)
    return (pattern[places][:, places] == torch.arange(3).view(3, 1, 1)).float()


def mosaic_examples(photos: Photos, count: int, masks: Tensor) -> list[Tensor]:
    """The mosaic, the full colours, and how much an error counts at each of them."""
    x = photos.squares(count, SIDE, random.choice([1, 1, 1, 1, 0.85, 0.7, 0.55]))
    dice = Dice(x)
    luma = luma_of(x)
    # Lenses leave less detail in colour than reduced photos have, and some subjects are more vivid than any of these.
    chroma = torch.where(dice.chance(0.3), blurred(x - luma, dice.uniform(0.4, 1.0)[..., 0].unsqueeze(1)), x - luma)
    x = (luma + chroma * torch.where(dice.chance(0.25), dice.uniform(1, 1.9), 1)).clamp(0, 1)
    # Half are light as a camera sees it, paler than sRGB. The others keep their encoded values, as in the papers.
    is_light = dice.chance(0.45)
    exposure = dice.log_uniform(0.08, 1.5)
    light = x**2.2
    light = torch.lerp(light.mean(1, keepdim=True), light, dice.uniform(0.45, 1, 3)) * exposure
    x = torch.where(is_light, light, x)
    # A sample's noise is asked for in all three colours, so that it becomes plain grain rather than coloured mazes.
    sampled = (x * masks).sum(1, keepdim=True)
    shot = dice.log_uniform(1e-5, 2e-3) * (dice.uniform(1, 2.2, 3) * masks).sum(1, keepdim=True)
    x = x + torch.randn_like(sampled) * (shot * sampled + 4 * shot**2).sqrt() * (is_light & dice.chance(0.6))
    wanted = (x + PEDESTAL).clamp(min=0).sqrt()
    weight = torch.where(is_light, exposure.rsqrt(), 2 * wanted + 0.05)
    return [(wanted * masks).sum(1, keepdim=True), wanted, weight]
