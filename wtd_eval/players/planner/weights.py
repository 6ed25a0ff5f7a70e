"""The planner's judgement, in one place. Every other number that it uses is a rule of the game.

A plan's worth is a product of factors, each the share of the chance to win that something leaves.
"""

from wtd_eval.game.terms import Hazard, Kind

# Time and supplies.
TURN_SEEKING = 0.97
TURN_HOMING = 0.99
OIL = 0.001
"""What a tenth of oil adds."""
FORTUNE = (0.0, 0.04, 0.015, 0.008, 0.005)
"""What spending a point takes away, by how many are held."""

# Rooms.
UNSEEN_DOORWAY = 0.88
"""Counting on a doorway that may turn out to be a wall."""
HELD_TURNS = {Hazard.BLOOM: (0.3, 0.7), Hazard.SNARE: (0.95, 0.05)}
"""The chances that a hazard holds the player for one turn, and for two."""
HAZARD_SEEKING = {Hazard.PIT: 0.8, Hazard.BLOOM: 0.92, Hazard.SNARE: 0.97}
HAZARD_HOMING = {Hazard.PIT: 0.95, Hazard.BLOOM: 0.96, Hazard.SNARE: 0.99}
"""Walking in, besides the turns and the save. On the way out it may have to be crossed again."""
DISARMED = 1.04
CREATURE = 0.98
CREATURE_HOLDS = 0.2
CREATURE_STAYS = 0.8
"""How much of what was known of a creature's whereabouts still holds a turn later."""
PORTAL_SEEKING = 0.75
PORTAL_HOMING = 0.75
LANDING_DEPTHS = (3, 8)

# Looking for the Heart.
PROMISE = (1.0, 0.9, 0.8, 0.5, 0.3, 0.18, 0.1, 0.05, 0.03, 0.02, 0.01)
"""How much a room gains from the chance that the Heart is 0, 1, 2... doorways from it."""
PROMISE_POWER = 0.15
COPPER_FADE = 0.9
"""Once the Heart has been smelt, what each doorway from it leaves."""
CLEAR_ROUTE_DOUBT = 0.05
"""The weight left to a place for the Heart that seems to break the rule on clear routes."""
SPARE_TURNS = 1
LEAST_HOPE = 0.05
"""It retreats when the chance that the Heart is still within reach falls below this."""
LOOK_AT = {Hazard.PIT: 0.25, Hazard.BLOOM: 0.06, Hazard.SNARE: 0.02}
LOOK_AT_COPPER = 0.12
"""What a look gains, for each unit of chance that it stops a wrong step."""

# The thing.
HORIZON_SEEKING = 6
HORIZON_HOMING = 12
DETOUR = 8
"""The most doorways out of its way that it considers on the way home."""
SAFETY_SEEKING = (0.0, 0.8, 0.88, 0.96, 0.98, 1.0)
SAFETY_HOMING = (0.0, 0.6, 0.7, 0.8, 0.9, 1.0)
"""Where the look-ahead stops, by doorways from the thing."""
AWARE_BEYOND_STENCH = 0.3
"""How far it trusts itself to dodge a thing that is one doorway too far off to smell."""
CLOSE_CALL = 0.98
"""Each turn within the stench, since the look-ahead flatters its dodging."""
TRAIL = 0.5
"""The chance that a thing just out of range of the player smells the trail."""

COMPANIONS = {Kind.LUMEWING: 0.2, Kind.GRELLHOUND: 0.15, Kind.QUIET_ONE: 0.04, Kind.GOBLIN: 0.02}
"""What each adds, with the whole run ahead."""
TOO_LATE = 0.02
