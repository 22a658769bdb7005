package io.octex.gpu.cuda;

import static io.octex.gpu.cuda.Driver.check;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;

import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** A kernel on one device. Safe for many threads. */
final class Kernel {
  private final String name;
  private final CUfunction function;
  private final int mostSharedBytes;
  private int allowedSharedBytes;

  /** Takes the shared memory that a block can have, static and dynamic together. */
  Kernel(String name, CUfunction function, int sharedBytes) {
    this.name = name;
    this.function = function;
    int[] fixed = new int[1];
    check(
        JCudaDriver.cuFuncGetAttribute(fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function),
        "measuring " + name);
    mostSharedBytes = sharedBytes - fixed[0];
  }

  int mostSharedBytes() {
    return mostSharedBytes;
  }

  void launch(Stream stream, Shape shape, Object... arguments) {
    CUstream handle = stream.handle();
    allowSharedBytes(shape.sharedBytes());
    Pointer[] pointers = new Pointer[arguments.length];
    for (int i = 0; i < pointers.length; i++) {
      Struct struct = arguments[i] instanceof Struct given ? given : Struct.of(arguments[i]);
      pointers[i] = Pointer.to(struct.bytes().array());
    }
    check(
        JCudaDriver.cuLaunchKernel(
            function,
            shape.blocks(),
            shape.layers(),
            1,
            shape.threads(),
            1,
            1,
            shape.sharedBytes(),
            handle,
            Pointer.to(pointers),
            null),
        "launching " + name);
  }

  /** Only ever raises the limit, since a captured graph may still need the higher one. */
  private synchronized void allowSharedBytes(int bytes) {
    if (bytes > mostSharedBytes) {
      throw new GpuException(
          name + " needs " + bytes + " bytes of shared memory, and can have " + mostSharedBytes);
    }
    if (bytes > allowedSharedBytes) {
      check(
          JCudaDriver.cuFuncSetAttribute(
              function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes),
          "giving " + name + " " + bytes + " bytes of shared memory");
      allowedSharedBytes = bytes;
    }
  }
}
