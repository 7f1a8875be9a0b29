package dev.allot.scheduler.followers.notices;

import dev.allot.platform.errors.SettingException;
import java.net.URI;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code allot.notices}.
 *
 * @param smtp the mail server, as smtp://HOST:PORT or smtps://USER:PASSWORD@HOST; no mail is sent
 *     without it
 * @param mailFrom the sender's address. A job's owner has an address in the same domain
 * @param webhook where every change of a job's state is posted
 * @param webhookSecret signs what is posted
 * @param investigators whether coordinators get mail about their awards and budgets
 */
@ConfigurationProperties(prefix = "allot.notices", ignoreUnknownFields = false)
public record NoticeSettings(
    @Nullable URI smtp,
    @DefaultValue("") String mailFrom,
    @Nullable URI webhook,
    @DefaultValue("") String webhookSecret,
    @DefaultValue("false") boolean investigators) {
  public NoticeSettings {
    requireUrl("smtp", smtp, Set.of("smtp", "smtps"), "smtp://mail.example.org:25");
    requireUrl("webhook", webhook, Set.of("http", "https"), "https://portal.example.org/allot");
    if (smtp == null
        ? !mailFrom.isEmpty()
        : !mailFrom.contains("@") || !Recipients.isValid(mailFrom)) {
      throw new SettingException(
          "Mail needs both allot.notices.smtp and an address in allot.notices.mail-from.",
          "Give both, or neither.");
    }
    if (investigators && smtp == null) {
      throw new SettingException(
          "allot.notices.investigators has no effect without allot.notices.smtp.",
          "Give that too.");
    }
    if (webhook == null && !webhookSecret.isEmpty()) {
      throw new SettingException(
          "allot.notices.webhook-secret has no effect without allot.notices.webhook.",
          "Give that too.");
    }
  }

  public boolean sendsMail() {
    return smtp != null;
  }

  /** Leaves out the secrets. */
  @Override
  public String toString() {
    return "NoticeSettings[mailFrom=" + mailFrom + "]";
  }

  private static void requireUrl(
      String name, @Nullable URI url, Set<String> schemes, String example) {
    if (url != null
        && (url.getHost() == null || !schemes.contains(String.valueOf(url.getScheme())))) {
      throw new SettingException(
          "allot.notices." + name + " is not an address of the right kind.",
          "Write it like " + example + ".");
    }
  }
}
