package dev.allot.cli.steps;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Catches signals sent to this process. The JDK's only way is sun.misc.Signal, which it keeps for
 * this purpose but which the compiler warns of beyond suppression, hence the reflection.
 */
final class OwnSignals {
  private OwnSignals() {}

  /** The name has no "SIG". A signal that the process was started ignoring may stay ignored. */
  static void on(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(run, 0, signal)));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK cannot catch SIG" + name, e);
    }
  }
}
