package dev.allot.sheets;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The columns that an awards sheet can have, each with a pattern for its headings. */
enum AwardColumn {
  ACCOUNT("account|accountname|group|groupname|project|projectname|slurmaccount"),
  NAME("name|award|awardname|awardid"),
  START("start|startdate|starts|begin|begindate|begins|from|firstday"),
  END("end|enddate|ends|to|until|lastday|expires|expiry|expirydate"),
  CORE_YEARS("(awarded)?(core|cpu|cpucore)(years?|yrs?)(awarded)?"),
  RGU_YEARS("(awarded)?rgu(years?|yrs?)(awarded)?"),
  GPU_YEARS("(awarded)?gpu(years?|yrs?)(awarded)?"),
  GPU_TYPE("gpu(type|model)"),
  PRIOR_CORE_YEARS(
      "(prior|priorusage|used)(core|cpu)years(todate)?|(core|cpu)years(used|usedtodate|todate)|priorusage(todate)?(core|cpu)years"),
  PRIOR_RGU_YEARS(
      "(prior|priorusage|used)rguyears(todate)?|rguyears(used|usedtodate|todate)|priorusagetodaterguyears"),
  PRIOR_THROUGH("(prior|priorusage|used|usage)(through|asof|date)(date)?"),
  VCPUS("(cloud)?vcpus?|cloud(cpus?|cores)"),
  CLOUD_GPUS("(cloud)?vgpus?|cloudgpus?"),
  INSTANCES("(cloud)?instances"),
  CLOUD_MEMORY("cloud(ram|memory)"),
  CLOUD_VOLUMES("(cloud)?volumes?(storage)?|cloudstorage"),
  STORAGE(
      "(project|nearline|scratch|home|archive|dcache)(?:storage|quota)?|([a-z0-9]+)storage|storage([a-z0-9]+)"),
  FILES("(?!numberof|total|max)([a-z0-9]+?)(?:storage)?(?:files|inodes)"),
  PARENT("parent|parentaccount"),
  COORDINATORS("pis?|piusername|principalinvestigators?|coordinators?|picoordinators?"),
  MEMBERS("members?|users?|usernames?"),
  NOTE("notes?|comments?|remarks?");

  private final Pattern headings;

  AwardColumn(String headings) {
    this.headings = Pattern.compile(headings);
  }

  Matcher match(String key) {
    return headings.matcher(key);
  }

  boolean isSize() {
    return this == STORAGE || this == CLOUD_MEMORY || this == CLOUD_VOLUMES;
  }

  boolean isDate() {
    return this == START || this == END || this == PRIOR_THROUGH;
  }

  /** Whether it is something that an award gives. */
  boolean isAwarded() {
    return switch (this) {
      case CORE_YEARS, RGU_YEARS, GPU_YEARS, VCPUS, CLOUD_GPUS, INSTANCES, FILES -> true;
      default -> isSize();
    };
  }

  boolean isNumber() {
    return isAwarded() || this == PRIOR_CORE_YEARS || this == PRIOR_RGU_YEARS;
  }
}
