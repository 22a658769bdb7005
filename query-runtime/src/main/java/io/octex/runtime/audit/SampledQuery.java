package io.octex.runtime.audit;

import io.octex.lattice.simd.Arithmetic;
import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a user's query.
 *
 * @param restriction that of its call, if that had one
 * @param number its place in that call
 */
record SampledQuery(
    float[] vector,
    long fingerprint,
    @Nullable SoftReference<Restriction> restriction,
    int number) {
  static SampledQuery of(
      float[] vector, @Nullable SoftReference<Restriction> restriction, int number) {
    long fingerprint = Arithmetic.FASTEST.fingerprint(vector, 0, vector.length);
    return new SampledQuery(vector.clone(), fingerprint, restriction, number);
  }
}
