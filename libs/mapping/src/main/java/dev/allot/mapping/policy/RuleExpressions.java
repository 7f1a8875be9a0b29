package dev.allot.mapping.policy;

import com.google.common.base.Ascii;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.SubmissionRule;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.slurm.Printable;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelVarDecl;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypes;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompiler;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelLateFunctionBindings;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the expressions of submission rules. They are in CEL, which has no side effects and
 * always ends.
 */
record RuleExpressions(GroupBook groups) {
  private static final String JOB = "job.";
  private static final String IN_GROUP = "inGroup";
  private static final int MAX_CHARACTERS = 10_000;
  private static final int MAX_LOOP_STEPS = 10_000;
  private static final int MAX_FAULT = 300;

  private static final CelOptions OPTIONS =
      CelOptions.current()
          .maxExpressionCodePointSize(MAX_CHARACTERS)
          .comprehensionMaxIterations(MAX_LOOP_STEPS)
          .enableHeterogeneousNumericComparisons(true)
          .build();

  private static final Map<String, RuleVariable> VARIABLES =
      Maps.uniqueIndex(RuleVariable.ALL, variable -> JOB + variable.name());

  private static final CelCompiler COMPILER =
      CelCompilerFactory.standardCelCompilerBuilder()
          .setOptions(OPTIONS)
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addLibraries(CelExtensions.strings())
          .addVarDeclarations(
              RuleVariable.ALL.stream()
                  .map(
                      variable ->
                          CelVarDecl.newVarDeclaration(JOB + variable.name(), variable.type()))
                  .toList())
          .addFunctionDeclarations(
              CelFunctionDecl.newFunctionDeclaration(
                  IN_GROUP,
                  CelOverloadDecl.newGlobalOverload(IN_GROUP, SimpleType.BOOL, SimpleType.STRING)))
          .build();

  private static final CelRuntime RUNTIME =
      CelRuntimeFactory.plannerRuntimeBuilder()
          .setOptions(OPTIONS)
          .addLibraries(CelExtensions.strings())
          .addLateBoundFunctions(IN_GROUP)
          .build();

  /** Every change of the policy reads all its rules again. */
  private static final Cache<String, CelAbstractSyntaxTree> CHECKED =
      CacheBuilder.newBuilder().maximumSize(10_000).build();

  Predicate<SubmissionRule.Facts> condition(String field, String text) {
    Function<SubmissionRule.Facts, Object> expression = compiled(field, text, SimpleType.BOOL);
    return facts -> (Boolean) expression.apply(facts);
  }

  /** Every value is worked out from the job as it was before the rule. */
  SubmissionRule.Rewrite rewrite(String field, Map<String, String> values) {
    List<String> names = RuleTarget.ALL.stream().map(RuleTarget::name).toList();
    for (String name : new TreeSet<>(values.keySet())) {
      if (!names.contains(name)) {
        throw ApiErrors.invalid(
            field, ApiErrors.quote(name) + " cannot be set. Use " + String.join(", ", names) + ".");
      }
    }
    Map<RuleTarget, Function<SubmissionRule.Facts, Object>> setters = new LinkedHashMap<>();
    RuleTarget.ALL.forEach(
        target ->
            Optional.ofNullable(values.get(target.name()))
                .ifPresent(
                    text ->
                        setters.put(
                            target, compiled(field + "." + target.name(), text, target.type()))));
    return (facts, spec) -> {
      JobSpec changed = spec;
      for (Map.Entry<RuleTarget, Function<SubmissionRule.Facts, Object>> setter :
          setters.entrySet()) {
        changed = setter.getKey().setter().apply(changed, setter.getValue().apply(facts));
      }
      return changed;
    };
  }

  @SuppressWarnings("Immutable") // Neither the members nor the facts ever change.
  private Function<SubmissionRule.Facts, Object> compiled(String field, String text, CelType type) {
    CelAbstractSyntaxTree tree = tree(field, text);
    if (!tree.getResultType().equals(type)) {
      throw ApiErrors.invalid(
          field,
          "gives a value of the type %s, and must give %s."
              .formatted(CelTypes.format(tree.getResultType()), CelTypes.format(type)));
    }
    checkTexts(field, tree);
    Map<String, Set<String>> members = groupsIn(field, tree);
    CelRuntime.Program program;
    try {
      program = RUNTIME.createProgram(tree);
    } catch (CelEvaluationException failure) {
      throw ApiErrors.invalid(field, brief(failure.getMessage()) + ".");
    }
    return facts -> {
      try {
        return program.eval(
            name ->
                Optional.ofNullable(VARIABLES.get(name))
                    .map(variable -> variable.value().apply(facts)),
            CelLateFunctionBindings.from(
                CelFunctionBinding.from(
                    IN_GROUP,
                    String.class,
                    group ->
                        members.getOrDefault(group, Set.of()).contains(facts.given().owner()))));
      } catch (CelEvaluationException failure) {
        throw new IllegalArgumentException(brief(failure.getMessage()), failure);
      }
    };
  }

  private static CelAbstractSyntaxTree checked(String field, String text) {
    try {
      return COMPILER.compile(text).getAst();
    } catch (CelValidationException wrong) {
      CelIssue first = wrong.getErrors().getFirst();
      throw ApiErrors.invalid(
          field,
          "at character %d: %s"
              .formatted(
                  first.getSourceLocation().getColumn() + 1,
                  explained(first.getMessage().replace(" (in container '')", ""))));
    }
  }

  private static String explained(String fault) {
    String fields =
        "A job has: "
            + RuleVariable.ALL.stream().map(RuleVariable::name).collect(Collectors.joining(", "))
            + ".";
    if (fault.equals("undeclared reference to 'job'")) {
      return "there is no such field. " + fields;
    }
    if (fault.startsWith("undeclared reference")) {
      return brief(fault) + ". Text needs quotes of its own, as in \"'short'\". " + fields;
    }
    return brief(fault.replaceFirst("(?s)\\s*\\(candidates.*", ""))
        + "."
        + (fault.matches("(?s)[^)]*Duration.*")
            ? " Write a length of time like duration('90m')."
            : "");
  }

  /** Refuses the texts that are sure to fail on every job, or never to match. */
  private static void checkTexts(String field, CelAbstractSyntaxTree tree) {
    calls(tree)
        .filter(call -> !call.args().isEmpty())
        .forEach(
            call ->
                texts(call.args().getFirst())
                    .forEach(
                        text -> {
                          if (call.function().equals("duration")
                              && !text.matches("0|-?([\\d.]+(h|m|s|ms))+")) {
                            throw ApiErrors.invalid(
                                field,
                                ApiErrors.quote(text)
                                    + " is not a duration in CEL. Use h, m and s, as in duration('168h') for a week.");
                          } else if (call.function().equals("@in")
                              && call.args()
                                  .getLast()
                                  .identOrDefault()
                                  .name()
                                  .equals(JOB + "stated")
                              && !RuleVariable.STATED.containsKey(text)) {
                            throw ApiErrors.invalid(
                                field,
                                ApiErrors.quote(text)
                                    + " is never in job.stated. Use "
                                    + String.join(", ", RuleVariable.STATED.keySet())
                                    + ".");
                          }
                        }));
  }

  /** The texts that an expression gives outright, or by a choice among such texts. */
  static Stream<String> texts(String field, String expression) {
    return texts(tree(field, expression).getExpr());
  }

  private static Stream<String> texts(CelExpr expression) {
    if (expression.callOrDefault().function().equals("_?_:_")) {
      return expression.call().args().stream().skip(1).flatMap(RuleExpressions::texts);
    }
    return Stream.of(expression.constantOrDefault())
        .filter(constant -> constant.getKind() == CelConstant.Kind.STRING_VALUE)
        .map(CelConstant::stringValue);
  }

  private static Stream<CelExpr.CelCall> calls(CelAbstractSyntaxTree tree) {
    return CelNavigableAst.fromAst(tree)
        .getRoot()
        .allNodes()
        .map(node -> node.expr().callOrDefault());
  }

  private static CelAbstractSyntaxTree tree(String field, String text) {
    return CHECKED.asMap().computeIfAbsent(text, _ -> checked(field, text));
  }

  /** Groups must be named outright, so that their members can be looked up before any job comes. */
  private Map<String, Set<String>> groupsIn(String field, CelAbstractSyntaxTree tree) {
    Map<String, Set<String>> members = new HashMap<>();
    calls(tree)
        .filter(call -> call.function().equals(IN_GROUP))
        .forEach(
            call -> {
              CelConstant name = call.args().getFirst().constantOrDefault();
              if (name.getKind() != CelConstant.Kind.STRING_VALUE) {
                throw ApiErrors.invalid(
                    field, "inGroup takes a name in quotes, such as inGroup('chemistry').");
              }
              members.put(name.stringValue(), groups.members(field, name.stringValue()));
            });
    return members;
  }

  private static String brief(@Nullable String message) {
    return Ascii.truncate(
        Printable.line(
            String.valueOf(message).replaceFirst("^evaluation error[^ ]*( at \\S+)? ", "")),
        MAX_FAULT,
        "...");
  }
}
