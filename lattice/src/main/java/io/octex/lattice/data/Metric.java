package io.octex.lattice.data;

import java.util.Locale;
import java.util.Optional;

/** What "nearest" means for an index. */
public enum Metric {
  /** Squared Euclidean distance. */
  L2,
  /** One minus the cosine of the angle. */
  COSINE,
  /** The inner product, of which more is nearer. */
  IP;

  /** Whether one distance is as good as another, or better. */
  public boolean isWithin(double distance, double bound) {
    return this == IP ? distance >= bound : distance <= bound;
  }

  /** Says what rules out the vector at {@code offset} under this metric, if anything does. */
  public Optional<String> fault(float[] values, int offset, int dimension) {
    for (int i = 0; i < dimension; i++) {
      float value = values[offset + i];
      if (!Float.isFinite(value)) {
        String name = Float.isNaN(value) ? "NaN" : "infinity";
        return Optional.of("the vector holds " + name + " at position " + i);
      }
    }
    boolean zero = this == COSINE;
    for (int i = 0; zero && i < dimension; i++) {
      zero = values[offset + i] == 0;
    }
    return zero ? Optional.of("the vector is zero, which has no cosine") : Optional.empty();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
