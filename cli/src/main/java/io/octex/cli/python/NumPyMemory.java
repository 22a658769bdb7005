package io.octex.cli.python;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.memory.util.MemoryUtil;

/** Views of NumPy's arrays. Python keeps an array until the job that has its address has ended. */
final class NumPyMemory {
  private NumPyMemory() {}

  static ByteBuffer at(long address, int count, int bytesEach) {
    return MemoryUtil.directBuffer(address, Math.multiplyExact(count, bytesEach))
        .order(ByteOrder.nativeOrder());
  }
}
