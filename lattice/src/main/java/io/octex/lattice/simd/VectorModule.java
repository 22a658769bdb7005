package io.octex.lattice.simd;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** Reaches the Vector API, which is an optional, incubating module of the JDK. */
final class VectorModule {
  private static final String NAME = "jdk.incubator.vector";

  private VectorModule() {}

  /** The module is there only if the JVM was started with it, as Spark and OctEx's launcher do. */
  static Arithmetic arithmetic() {
    if (ModuleLayer.boot().findModule(NAME).isEmpty() || !hasOptimizingCompiler()) {
      return new PlainArithmetic();
    }
    try {
      return Class.forName(VectorModule.class.getPackageName() + ".VectorArithmetic")
          .asSubclass(Arithmetic.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the module " + NAME + " does not load", e);
    }
  }

  /** Without it, as under -XX:TieredStopAtLevel=1, the Vector API is far slower than loops. */
  private static boolean hasOptimizingCompiler() {
    if (!System.getProperty("java.vm.name").contains("Server VM")) {
      return false;
    }
    HotSpotDiagnosticMXBean options =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    return options.getVMOption("TieredStopAtLevel").getValue().equals("4");
  }
}
