package io.octex.gpu.cuda;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import jcuda.driver.CUcontext;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** Starts the CUDA driver, and turns its status codes into exceptions. */
public final class Driver {

  private static final String FIX =
      "; repair the NVIDIA driver until nvidia-smi works, or choose the cpu engine";

  private static volatile boolean loaded;

  private Driver() {}

  /** How many devices this process may use. */
  public static int deviceCount() {
    load();
    int status = JCudaDriver.cuInit(0);
    if (status != CUresult.CUDA_SUCCESS) {
      throw new GpuException(
          "the CUDA driver did not start (" + CUresult.stringFor(status) + ")" + FIX);
    }
    int[] count = new int[1];
    check(JCudaDriver.cuDeviceGetCount(count), "counting devices");
    return count[0];
  }

  /** The newest CUDA that the driver supports. */
  public static String version() {
    int[] version = new int[1];
    check(JCudaDriver.cuDriverGetVersion(version), "asking for the driver's version");
    return version[0] / 1000 + "." + version[0] % 1000 / 10;
  }

  /**
   * Runs work, and then gives the thread back the context that it had. Libraries such as PyTorch
   * take that for the user's choice of a device. This never loads the driver.
   */
  public static void keepingContext(Runnable work) {
    if (!loaded) {
      work.run();
      return;
    }
    CUcontext callers = new CUcontext();
    JCudaDriver.cuCtxGetCurrent(callers);
    try {
      work.run();
    } finally {
      JCudaDriver.cuCtxSetCurrent(callers);
    }
  }

  /** JCuda's own exceptions hang on a global flag, which belongs to the application. */
  static void check(int status, String action) {
    if (status != CUresult.CUDA_SUCCESS) {
      throw new GpuException(CUresult.stringFor(status) + " while " + action);
    }
  }

  @SuppressWarnings("try") // JCuda finds the unpacked library by its name.
  private static synchronized void load() {
    if (loaded) {
      return;
    }
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    try (JcudaLibrary library = JcudaLibrary.unpack(temporary)) {
      Class.forName(JCudaDriver.class.getName());
      loaded = true;
    } catch (ClassNotFoundException | LinkageError e) {
      throw new GpuException("the CUDA driver's libcuda.so.1 could not be loaded" + FIX, e);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot unpack JCuda into java.io.tmpdir, " + temporary, e);
    }
  }
}
