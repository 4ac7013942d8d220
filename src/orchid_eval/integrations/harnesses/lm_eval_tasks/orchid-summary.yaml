task: orchid-summary
class: !function orchid_eval.integrations.harnesses.lm_eval_task.LmEvalTask
