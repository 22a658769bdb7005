package io.octex.gpu.cuda;

import static io.octex.gpu.cuda.Driver.check;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** One GPU, with a module of kernels. Safe for many threads. */
public final class Device implements AutoCloseable {
  private final CUdevice device = new CUdevice();
  private final CUcontext context = new CUcontext();
  private final CUmodule module = new CUmodule();
  private final Map<String, Kernel> kernels = new ConcurrentHashMap<>();
  private final boolean ownContext;
  private final int sharedBytes;

  /**
   * Opens a device, in a context of its own or in the process's one, and loads a fatbin.
   *
   * @param sharedLimit the most shared memory to give a block, even if the device has more
   */
  public Device(int ordinal, boolean ownContext, byte[] fatbin, int sharedLimit) {
    this.ownContext = ownContext;
    int count = Driver.deviceCount();
    if (ordinal < 0 || ordinal >= count) {
      throw new GpuException("there is no GPU " + ordinal + ": this process sees " + count);
    }
    check(JCudaDriver.cuDeviceGet(device, ordinal), "finding the device");
    int[] most = new int[1];
    check(
        JCudaDriver.cuDeviceGetAttribute(
            most, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device),
        "finding the device's shared memory");
    sharedBytes = Math.min(sharedLimit, most[0]);
    check(
        ownContext
            ? JCudaDriver.cuCtxCreate(context, 0, device)
            : JCudaDriver.cuDevicePrimaryCtxRetain(context, device),
        "opening the device");
    enterQuietly();
    int status = JCudaDriver.cuModuleLoadData(module, fatbin);
    if (status != CUresult.CUDA_SUCCESS) {
      releaseContext();
      throw new GpuException(
          "the kernels do not load on "
              + name()
              + " ("
              + CUresult.stringFor(status)
              + "); they need compute capability 7.5 and a driver as new as the nvcc that built"
              + " them, so upgrade the driver or rebuild with an older nvcc");
    }
  }

  public String name() {
    byte[] name = new byte[256];
    check(JCudaDriver.cuDeviceGetName(name, name.length, device), "naming the device");
    return new String(name, US_ASCII).trim();
  }

  /** The most dynamic shared memory that a block of a kernel can have. */
  public int sharedBytesFor(String kernel) {
    return kernel(kernel).mostSharedBytes();
  }

  public long freeBytes() {
    enter();
    long[] free = new long[1];
    check(JCudaDriver.cuMemGetInfo(free, new long[1]), "measuring memory");
    return free[0];
  }

  /** Ignores errors: a failed kernel fails every later call, and its own error was reported. */
  @Override
  public void close() {
    enterQuietly();
    JCudaDriver.cuModuleUnload(module);
    releaseContext();
  }

  CUcontext context() {
    return context;
  }

  Kernel kernel(String name) {
    return kernels.computeIfAbsent(name, this::findKernel);
  }

  /** Makes this device the calling thread's, as each driver call needs. */
  void enter() {
    check(JCudaDriver.cuCtxSetCurrent(context), "selecting the device");
  }

  void enterQuietly() {
    JCudaDriver.cuCtxSetCurrent(context);
  }

  private void releaseContext() {
    if (ownContext) {
      JCudaDriver.cuCtxDestroy(context);
    } else {
      JCudaDriver.cuDevicePrimaryCtxRelease(device);
    }
  }

  private Kernel findKernel(String name) {
    enter();
    CUfunction function = new CUfunction();
    check(JCudaDriver.cuModuleGetFunction(function, module, name), "finding kernel " + name);
    return new Kernel(name, function, sharedBytes);
  }
}
