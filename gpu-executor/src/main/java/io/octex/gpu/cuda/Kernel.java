package io.octex.gpu.cuda;

import static io.octex.gpu.cuda.Driver.check;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;

import jcuda.Pointer;
import jcuda.driver.CUDA_KERNEL_NODE_PARAMS;
import jcuda.driver.CUfunction;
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
    allowSharedBytes(stream.device(), shape.sharedBytes());
    Pointer[] pointers = new Pointer[arguments.length];
    for (int i = 0; i < pointers.length; i++) {
      Struct struct = arguments[i] instanceof Struct given ? given : Struct.of(arguments[i]);
      pointers[i] = Pointer.to(struct.bytes().array());
    }
    Recording recording = stream.recording();
    if (recording != null) {
      CUDA_KERNEL_NODE_PARAMS launch = nodeOf(shape, Pointer.to(pointers));
      recording.add(
          stream,
          name,
          (node, graph, after) ->
              JCudaDriver.cuGraphAddKernelNode(node, graph, after, after.length, launch));
      return;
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
            stream.handle(),
            Pointer.to(pointers),
            null),
        "launching " + name);
  }

  private CUDA_KERNEL_NODE_PARAMS nodeOf(Shape shape, Pointer arguments) {
    CUDA_KERNEL_NODE_PARAMS launch = new CUDA_KERNEL_NODE_PARAMS();
    launch.func = function;
    launch.gridDimX = shape.blocks();
    launch.gridDimY = shape.layers();
    launch.gridDimZ = 1;
    launch.blockDimX = shape.threads();
    launch.blockDimY = 1;
    launch.blockDimZ = 1;
    launch.sharedMemBytes = shape.sharedBytes();
    launch.kernelParams = arguments;
    return launch;
  }

  /** Only ever raises the limit, since a graph may still need the higher one. */
  private synchronized void allowSharedBytes(Device device, int bytes) {
    if (bytes > mostSharedBytes) {
      throw new GpuException(
          name + " needs " + bytes + " bytes of shared memory, and can have " + mostSharedBytes);
    }
    if (bytes > allowedSharedBytes) {
      device.enter();
      check(
          JCudaDriver.cuFuncSetAttribute(
              function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes),
          "giving " + name + " " + bytes + " bytes of shared memory");
      allowedSharedBytes = bytes;
    }
  }
}
