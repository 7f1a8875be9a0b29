package dev.allot.cli.steps;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Catches signals sent to this process. The JDK's only way is sun.misc.Signal, which it keeps for
 * this purpose but which the compiler warns of beyond suppression, hence the reflection.
 */
final class SignalHandlers {
  private SignalHandlers() {}

  /** The name has no "SIG". A signal that the process was started ignoring may stay ignored. */
  static void on(String name, Runnable action) {
    handle(name, action);
  }

  static void ignore(String name) {
    handle(name, null);
  }

  private static void handle(String name, @Nullable Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> type = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
      Object handler =
          action == null
              ? type.getField("SIG_IGN").get(null)
              : MethodHandleProxies.asInterfaceInstance(
                  type, MethodHandles.dropArguments(run.bindTo(action), 0, signal));
      signal
          .getMethod("handle", signal, type)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK cannot catch SIG" + name, e);
    }
  }
}
