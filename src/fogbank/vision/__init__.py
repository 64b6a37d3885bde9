"""Fog of war: what each team sees and remembers, exactly, with no renderer and no window.

Positions are snapped to ticks of 1/1024 cell, and walls, tiles, radii, sectors and shapes are decided by integer signs,
so every driver gives the same bits. Heights and smoke are floating point. An update costs about units x rows in range x
walls in range, and nothing for the rest of the map. Heights and smoke are asked about cell by cell, but not where a
team-mate sees already. The limits are in docs/limits.md.
"""
