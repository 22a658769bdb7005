package io.octex.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.DeclaredType;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * The host code as javac understands it: its calls, their arguments' types, and where values come
 * from.
 */
final class HostSource {
  private final Trees trees;
  private final List<TreePath> calls = new ArrayList<>();

  /** For each variable, parameter and method, the expressions that give it its value. */
  private final Map<Element, List<TreePath>> values = new HashMap<>();

  HostSource(Path folder) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    try (StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, UTF_8);
        Stream<Path> files = Files.walk(folder)) {
      List<Path> sources = files.filter(file -> file.toString().endsWith(".java")).toList();
      JavacTask task =
          (JavacTask)
              compiler.getTask(
                  null,
                  manager,
                  diagnostic -> {},
                  List.of("-proc:none"),
                  null,
                  manager.getJavaFileObjectsFromPaths(sources));
      trees = Trees.instance(task);
      Iterable<? extends CompilationUnitTree> units = task.parse();
      task.analyze();
      units.forEach(unit -> new Indexer().scan(unit, null));
    }
  }

  /** Every call of a method, such as "Struct.of". */
  List<TreePath> callsOf(String method) {
    return calls.stream().filter(call -> isCallOf(call, method)).toList();
  }

  boolean isCallOf(TreePath expression, String method) {
    Element element = trees.getElement(expression);
    return expression.getLeaf() instanceof MethodInvocationTree
        && method.equals(
            element.getEnclosingElement().getSimpleName() + "." + element.getSimpleName());
  }

  static List<TreePath> arguments(TreePath call) {
    List<? extends ExpressionTree> arguments =
        call.getLeaf() instanceof NewClassTree creation
            ? creation.getArguments()
            : ((MethodInvocationTree) call.getLeaf()).getArguments();
    return arguments.stream().map(argument -> new TreePath(call, argument)).toList();
  }

  /**
   * The expressions that a value can come from, through variables, parameters, records and returns.
   */
  List<TreePath> origins(TreePath expression) {
    List<TreePath> origins = new ArrayList<>();
    addOrigins(expression, new HashSet<>(), origins);
    return origins;
  }

  /**
   * The simple name of an expression's type. As an argument, a choice between two objects has the
   * parameter's type, so its first branch tells.
   */
  String type(TreePath expression) {
    if (expression.getLeaf() instanceof ConditionalExpressionTree choice
        && !trees.getTypeMirror(expression).getKind().isPrimitive()) {
      return type(new TreePath(expression, choice.getTrueExpression()));
    }
    return trees.getTypeMirror(expression).toString().replaceAll(".*[. ]", "");
  }

  /** The constants of an expression's type in order, if that is an enum. */
  List<String> constants(TreePath expression) {
    return trees.getTypeMirror(expression) instanceof DeclaredType declared
        ? declared.asElement().getEnclosedElements().stream()
            .filter(member -> member.getKind() == ElementKind.ENUM_CONSTANT)
            .map(Element::toString)
            .toList()
        : List.of();
  }

  /** The name of the variable or method that an expression is, or nothing. */
  String name(TreePath expression) {
    Element element = trees.getElement(expression);
    return element == null ? "" : element.getSimpleName().toString();
  }

  String position(TreePath expression) {
    CompilationUnitTree unit = expression.getCompilationUnit();
    long start = trees.getSourcePositions().getStartPosition(unit, expression.getLeaf());
    return Path.of(unit.getSourceFile().getName()).getFileName()
        + ":"
        + unit.getLineMap().getLineNumber(start);
  }

  private void addOrigins(TreePath expression, Set<Tree> seen, List<TreePath> origins) {
    if (!seen.add(expression.getLeaf())) {
      return;
    }
    List<TreePath> earlier =
        expression.getLeaf() instanceof ConditionalExpressionTree choice
            ? List.of(
                new TreePath(expression, choice.getTrueExpression()),
                new TreePath(expression, choice.getFalseExpression()))
            : isCallOf(expression, "Struct.of")
                ? List.of()
                : values.getOrDefault(trees.getElement(expression), List.of());
    if (earlier.isEmpty()) {
      origins.add(expression);
    }
    earlier.forEach(each -> addOrigins(each, seen, origins));
  }

  private void addValue(Element target, TreePath value) {
    if (target != null) { // An element of an array has none.
      values.computeIfAbsent(target, key -> new ArrayList<>()).add(value);
    }
  }

  private final class Indexer extends TreePathScanner<Void, Void> {
    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
      if (tree.getInitializer() != null) {
        addValue(trees.getElement(getCurrentPath()), child(tree.getInitializer()));
      }
      return super.visitVariable(tree, null);
    }

    @Override
    public Void visitAssignment(AssignmentTree tree, Void unused) {
      addValue(trees.getElement(child(tree.getVariable())), child(tree.getExpression()));
      return super.visitAssignment(tree, null);
    }

    @Override
    public Void visitReturn(ReturnTree tree, Void unused) {
      TreePath owner = getCurrentPath();
      while (!(owner.getLeaf() instanceof MethodTree
          || owner.getLeaf() instanceof LambdaExpressionTree)) {
        owner = owner.getParentPath();
      }
      if (tree.getExpression() != null && owner.getLeaf() instanceof MethodTree) {
        addValue(trees.getElement(owner), child(tree.getExpression()));
      }
      return super.visitReturn(tree, null);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
      calls.add(getCurrentPath());
      addArguments();
      return super.visitMethodInvocation(tree, null);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Void unused) {
      addArguments();
      return super.visitNewClass(tree, null);
    }

    /** An argument of a record's constructor also becomes its field and accessor of that name. */
    private void addArguments() {
      ExecutableElement callee = (ExecutableElement) trees.getElement(getCurrentPath());
      List<TreePath> arguments = arguments(getCurrentPath());
      for (int i = 0; i < Math.min(arguments.size(), callee.getParameters().size()); i++) {
        Element parameter = callee.getParameters().get(i);
        addValue(parameter, arguments.get(i));
        if (callee.getKind() == ElementKind.CONSTRUCTOR
            && callee.getEnclosingElement().getKind() == ElementKind.RECORD) {
          for (Element member : callee.getEnclosingElement().getEnclosedElements()) {
            if (member.getSimpleName().contentEquals(parameter.getSimpleName())) {
              addValue(member, arguments.get(i));
            }
          }
        }
      }
    }

    private TreePath child(Tree tree) {
      return new TreePath(getCurrentPath(), tree);
    }
  }
}
