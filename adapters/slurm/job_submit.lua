-- Keeps users from passing the gate of docs/running/over-slurm.md by themselves.
local open = "allot"

local function check(request, uid)
  if uid ~= 0 and ("," .. (request.partition or "") .. ","):find("," .. open .. ",", 1, true) then
    slurm.log_user("Allot moves jobs to the partition %s when they are to start; choose another", open)
    return slurm.ERROR
  end
  return slurm.SUCCESS
end

function slurm_job_submit(request, _, uid)
  return check(request, uid)
end

function slurm_job_modify(request, _, _, uid)
  return check(request, uid)
end

return slurm.SUCCESS
