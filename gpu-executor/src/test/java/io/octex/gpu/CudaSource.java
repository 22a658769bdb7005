package io.octex.gpu;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The declarations in the kernels' source, as far as the host must agree with them. It needs no
 * nvcc.
 */
final class CudaSource {
  /**
   * A struct's field or a kernel's parameter.
   *
   * @param type "int", "float", "double", "pointer" for any 8-byte integer, or the name of a struct
   *     or enum
   */
  record Field(String type, String name) {}

  private static final Pattern DECLARATION = Pattern.compile("(.*?)\\s*(\\w+)");

  private final String text;

  CudaSource(Path folder) throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        all.append(Files.readString(file));
      }
    }
    text = all.toString().replaceAll("//.*|\\\\\n|##|__launch_bounds__\\([^)]*\\)", "");
  }

  /**
   * The parameters of each kernel. One that a macro declares has the macro's parameters in its
   * name.
   */
  Map<String, List<Field>> kernels() {
    Map<String, List<Field>> kernels = new TreeMap<>();
    matches("\\bKERNEL\\s+(\\w+)\\(([^)]*)\\)")
        .forEach(
            kernel ->
                kernels.put(
                    kernel.group(1),
                    Stream.of(kernel.group(2).split(",")).map(this::field).toList()));
    return kernels;
  }

  /** The data members of a struct; none if there is no such struct. */
  List<Field> fields(String struct) {
    List<Field> fields = new ArrayList<>();
    for (MatchResult start : matches("\\bstruct " + struct + " \\{")) {
      for (String statement : withoutFunctions(start.end()).split(";", -1)) {
        if (!statement.isBlank() && !statement.matches("(?s).*(\\(|\\bstatic\\b|\\busing\\b).*")) {
          String[] names = statement.split(",", -1);
          String type = names[0].replaceAll("[*\\s]*\\w+\\s*$", " ");
          for (int i = 0; i < names.length; i++) {
            fields.add(field(i == 0 ? names[i] : type + names[i]));
          }
        }
      }
    }
    return fields;
  }

  /** The constants of an enum in order; none if there is no such enum. */
  List<String> constants(String name) {
    return matches("\\benum " + name + " : int \\{([^}]*)}").stream()
        .flatMap(match -> Stream.of(match.group(1).strip().split(",\\s*")))
        .toList();
  }

  /** The structs that a kernel is given a pointer to. */
  List<String> structsInMemory() {
    return matches("\\b([A-Z]\\w+)\\* \\w+[,;)]").stream()
        .map(match -> match.group(1))
        .distinct()
        .filter(name -> !fields(name).isEmpty())
        .toList();
  }

  private Field field(String declaration) {
    Matcher parts =
        DECLARATION.matcher(
            declaration.replaceAll("\\bconst\\b|__restrict__|__grid_constant__|\\s+", " ").strip());
    return parts.matches()
        ? new Field(resolve(parts.group(1)), parts.group(2))
        : new Field(declaration, "");
  }

  private String resolve(String type) {
    if (type.contains("*") || type.contains("long") || type.equals("size_t")) {
      return "pointer";
    }
    return matches("\\busing " + Pattern.quote(type) + " = (?:unsigned )?([^;]*);").stream()
        .map(alias -> resolve(alias.group(1)))
        .findFirst()
        .orElse(type);
  }

  /** A struct's body from its opening brace, with a semicolon in place of each inner block. */
  private String withoutFunctions(int start) {
    StringBuilder body = new StringBuilder();
    for (int at = start, depth = 1; depth > 0; at++) {
      char next = text.charAt(at);
      depth += next == '{' ? 1 : next == '}' ? -1 : 0;
      if (depth == 1) {
        body.append(next == '}' ? ';' : next);
      }
    }
    return body.toString();
  }

  private List<MatchResult> matches(String regex) {
    return Pattern.compile(regex).matcher(text).results().toList();
  }
}
