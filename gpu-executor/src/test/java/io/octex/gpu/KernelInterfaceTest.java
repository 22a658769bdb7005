package io.octex.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import io.octex.gpu.CudaSource.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The driver copies a launch's bytes without knowing their types. So this compares the two sources:
 * each launch with its kernel's parameters, each {@code Struct.of} with the struct that it is
 * passed as, and each enum with its counterpart. It needs neither a GPU nor nvcc.
 */
class KernelInterfaceTest {
  private final Set<String> faults = new TreeSet<>();
  private final Set<Tree> checkedStructs = new HashSet<>();
  private final CudaSource cuda;
  private final HostSource host;

  KernelInterfaceTest() throws IOException {
    cuda = new CudaSource(Path.of("src/main/cuda"));
    host = new HostSource(Path.of("src/main/java"));
  }

  @Test
  void theHostPassesWhatTheKernelsTake() {
    Map<String, List<Field>> kernels = cuda.kernels();
    Set<String> launched = new TreeSet<>();
    for (TreePath launch : host.callsOf("Stream.launch")) {
      List<TreePath> arguments = HostSource.arguments(launch);
      for (TreePath name : host.origins(arguments.get(0))) {
        List<String> named =
            kernels.keySet().stream()
                .filter(kernel -> kernel.matches(pattern(name.getLeaf())))
                .toList();
        if (named.isEmpty()) {
          faults.add(host.position(launch) + ": there is no kernel " + name.getLeaf());
        }
        named.forEach(
            kernel ->
                compare(
                    launch, arguments.subList(2, arguments.size()), kernel, kernels.get(kernel)));
        launched.addAll(named);
      }
    }
    host.callsOf("Struct.of").stream()
        .filter(
            struct ->
                !checkedStructs.contains(struct.getLeaf())
                    && !host.position(struct).startsWith("Kernel.java"))
        .forEach(this::compareWithStructsInMemory);

    assertThat(faults).isEmpty();
    assertThat(launched).isNotEmpty().isEqualTo(kernels.keySet());
  }

  private void compare(TreePath call, List<TreePath> values, String owner, List<Field> fields) {
    if (values.size() != fields.size()) {
      faults.add(
          host.position(call) + ": " + values.size() + " values for " + owner + " " + fields);
      return;
    }
    for (int i = 0; i < values.size(); i++) {
      TreePath value = values.get(i);
      Field field = fields.get(i);
      if (host.type(value).equals("Struct")) {
        host.origins(value).forEach(origin -> compareStruct(origin, field.type()));
      } else if (!fits(value, field)) {
        faults.add(
            host.position(value)
                + ": "
                + (host.constants(value).isEmpty() ? host.type(value) : host.constants(value))
                + " for "
                + field
                + " of "
                + owner);
      }
    }
  }

  private void compareStruct(TreePath origin, String struct) {
    if (host.isCallOf(origin, "Struct.of")) {
      checkedStructs.add(origin.getLeaf());
      compare(origin, HostSource.arguments(origin), struct, cuda.fields(struct));
      compareNames(origin, struct);
    } else if (origin.getLeaf().getKind() != Tree.Kind.NULL_LITERAL) {
      faults.add(host.position(origin) + ": cannot trace this " + struct + " to its Struct.of");
    }
  }

  /** Types do not show that two ints have changed places, but names may. */
  private void compareNames(TreePath call, String struct) {
    List<String> names =
        cuda.fields(struct).stream().map(field -> field.name().replace("_", "")).toList();
    List<TreePath> values = HostSource.arguments(call);
    for (int i = 0; i < values.size(); i++) {
      int place = names.indexOf(host.name(values.get(i)).toLowerCase(Locale.ROOT));
      if (place >= 0 && place != i) {
        faults.add(
            host.position(call)
                + ": "
                + values.get(i).getLeaf()
                + " is value "
                + i
                + ", but field "
                + place
                + " of "
                + struct);
      }
    }
  }

  /** A struct that no launch is given must be one that is uploaded. */
  private void compareWithStructsInMemory(TreePath call) {
    List<TreePath> values = HostSource.arguments(call);
    if (cuda.structsInMemory().stream()
        .map(cuda::fields)
        .noneMatch(
            fields ->
                fields.size() == values.size()
                    && IntStream.range(0, fields.size())
                        .allMatch(i -> fits(values.get(i), fields.get(i))))) {
      faults.add(host.position(call) + ": this is none of " + cuda.structsInMemory());
    }
  }

  private boolean fits(TreePath value, Field field) {
    return switch (host.type(value)) {
      case "int", "boolean" ->
          field.type().equals("int") || !cuda.constants(field.type()).isEmpty();
      case "long", "DeviceMemory" -> field.type().equals("pointer");
      case "float", "double" -> field.type().equals(host.type(value));
      default ->
          !host.constants(value).isEmpty()
              && host.constants(value).equals(cuda.constants(field.type()));
    };
  }

  /** A kernel's name, in which any part that is not a literal stands for a macro's parameter. */
  private static String pattern(Tree name) {
    if (name instanceof BinaryTree joined) {
      return pattern(joined.getLeftOperand()) + pattern(joined.getRightOperand());
    }
    return name instanceof LiteralTree literal ? literal.getValue().toString() : "[A-Z]+";
  }
}
