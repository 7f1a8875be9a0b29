package dev.allot.agent.core;

import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.Inspect;
import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.RunId;

/** How the core talks to the node service. No method blocks or calls the core directly. */
public interface Uplink {
  /**
   * Opens a stream, on which messages may be sent at once. What it brings goes to {@link
   * AgentCore#onMessage}, and its end, or the failure to open it, to {@link
   * AgentCore#onDisconnected}.
   */
  void connect();

  void send(AttachRequest message);

  /** Closes the stream and its transfers, if open. Nothing more of it reaches the core. */
  void disconnect();

  /** Starts a transfer, which if {@code follow} goes on past the end of the file. */
  void sendOutput(OpenOutput order, boolean follow);

  /** Looks into runs on another thread, and sends what it finds. */
  void sendFindings(Inspect order);

  /** Lets the transfers that follow a run's files finish. */
  void stopFollowing(RunId id);
}
