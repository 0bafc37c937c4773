package dev.siltstone.format.sort;

import dev.siltstone.format.Bytes;
import dev.siltstone.format.SpaceFillingCurve;
import java.util.HashMap;
import java.util.Map;

/**
 * How a curve passes through a cell: the dimension in which it halves the cell, and which half it visits first. Both
 * curves halve every dimension once in a round. Z-order always takes the dimensions in turn, ascending. Hilbert's curve
 * visits a round's corners in Gray-code order, rotated and mirrored so that each cell ends beside the start of the
 * next.
 *
 * <p>A curve has few orientations, and a sort asks for one for nearly every row, so all are worked out at the start.
 */
final class CurveOrientation {
    private final int dimension;
    private final boolean descends;
    private final CurveOrientation[] halves = new CurveOrientation[2];

    private CurveOrientation(State state) {
        dimension = state.dimension();
        descends = state.descends();
    }

    static CurveOrientation start(SpaceFillingCurve curve, int keys) {
        return of(new State(keys > 1 ? curve : SpaceFillingCurve.ZORDER, Math.max(1, keys), 0, 0, 1), new HashMap<>());
    }

    int dimension() {
        return dimension;
    }

    boolean descends() {
        return descends;
    }

    /** The orientation inside the first half (0) or the second half (1). */
    CurveOrientation within(int half) {
        return halves[half];
    }

    private static CurveOrientation of(State state, Map<State, CurveOrientation> known) {
        CurveOrientation orientation = known.get(state);
        if (orientation == null) {
            orientation = new CurveOrientation(state);
            known.put(state, orientation);
            for (int half = 0; half < 2; half++) {
                orientation.halves[half] = of(state.within(half), known);
            }
        }
        return orientation;
    }

    /**
     * Where the curve is in its round.
     *
     * @param mirrored a bit for each dimension that this round enters at its high end
     * @param rotation the dimension with which this round starts
     * @param path a one, and then a bit for each half taken in this round
     */
    private record State(SpaceFillingCurve curve, int dimensions, int mirrored, int rotation, int path) {
        int dimension() {
            int key = rotation + Bytes.bitWidth(path) - 1;
            return key < dimensions ? key : key - dimensions;
        }

        boolean descends() {
            int returning = path > 1 ? path : 0;
            return curve == SpaceFillingCurve.HILBERT && ((returning ^ (mirrored >> dimension())) & 1) == 1;
        }

        State within(int half) {
            int longer = path << 1 | half;
            int corner = longer - (1 << dimensions);
            if (corner < 0) {
                return new State(curve, dimensions, mirrored, rotation, longer);
            }
            if (curve == SpaceFillingCurve.ZORDER) {
                return new State(curve, dimensions, 0, 0, 1);
            }
            int before = Math.max(0, corner - 1) & ~1;
            int entry = before ^ (before >> 1);
            int exit = corner == 0 ? 0 : Integer.numberOfTrailingZeros(~((corner - 1) | 1)) % dimensions;
            int flipped = mirrored;
            for (int bit = 0; bit < dimensions; bit++) {
                flipped ^= (entry >> bit & 1) << dimensionOf(bit);
            }
            return new State(curve, dimensions, flipped, dimensionOf(exit), 1);
        }

        /** A corner's highest bit stands for the round's first dimension. */
        private int dimensionOf(int bit) {
            return (rotation + dimensions - 1 - bit) % dimensions;
        }
    }
}
