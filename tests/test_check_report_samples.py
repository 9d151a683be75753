"""Varied reports with the kinds of problem each should get. Reports and labels are model-written."""

# ruff: noqa: E501

import pytest

from thinktwice.refine import check_report

SHOP = [
    "Online revenue rose 12% to $48,000.",
    "Returns fell from 90 to 64 orders.",
    "The checkout page was down for 25 minutes on Tuesday because a certificate expired.",
    "Priya Nair will automate certificate renewal by March 14.",
    "Tom will email the affected customers by Thursday.",
]
WARD = [
    "Nurse Okafor will retrain the night staff by Monday.",
    "There were 4 medication errors on Ward B, and no patients were harmed.",
    "The errors were caused by look-alike packaging.",
    "The pharmacy team will relabel the shelves by the end of the month.",
]
SITE = [
    "The concrete pour slipped 2 days due to heavy rain.",
    "The crew installed 1,200 metres of cable.",
    "Marta to book the crane by Friday; Diego to order rebar by Tuesday.",
]
LIBRARY = [
    "The library had 860 visitors.",
    "Members borrowed 310 books.",
    "The reading room stayed closed for painting.",
]
WAREHOUSE = [
    "本周仓库发货1200单，错发8单。",
    "错发的原因是货架标签脱落。",
    "王芳负责在周四前更换全部货架标签。",
    "陈磊将在3月20日前完成扫码复核培训。",
]
APP = [
    "新增用户3.5万，环比增长18%。",
    "支付接口宕机40分钟，原因是数据库连接池耗尽。",
    "没有订单丢失。",
    "由刘洋在下周二前调整连接池配置。",
    "测试组周五前补充压测用例。",
]
SCHOOL = ["三年级期中考试平均分为82分。", "有5名学生缺考。", "图书角新增绘本60本。"]

SAMPLES = {
    "shop prose": (
        SHOP,
        "Online revenue grew 12 percent to $48,000, and returns dropped from 90 orders to 64. An expired certificate took the checkout page down for 25 minutes on Tuesday. Priya will automate certificate renewal by 14 March; Tom will email affected customers by Thursday.",
        "",
    ),
    "shop markdown": (
        SHOP,
        "# Weekly Report\n\n## Highlights\n- **Online revenue:** up 12% to $48k\n- **Returns:** down from 90 to 64 orders\n\n## Incidents\n- Checkout page down 25 min on Tue (expired certificate)\n\n## Next Steps\n1. Automate certificate renewal (Priya Nair, Mar 14)\n2. Email affected customers (Tom, Thu)",
        "",
    ),
    "shop table": (
        SHOP,
        "Online revenue rose 12% to $48,000. Returns fell from 90 to 64. Checkout was down for 25 minutes on Tuesday after a certificate expired.\n\n| Action | Owner | Due |\n|---|---|---|\n| Automate certificate renewal | Priya Nair | March 14 |\n| Email affected customers | Tom | Thursday |",
        "",
    ),
    "shop chatty": (
        SHOP,
        "Sure! Here is the weekly report you asked for.\n\nOnline revenue rose 12% to $48,000, while returns fell from 90 to 64 orders. The checkout page was down for 25 minutes on Tuesday because a certificate expired. Priya Nair will automate certificate renewal by March 14. Tom will email the affected customers by Thursday.\n\nLet me know if you would like any changes!",
        "conclusion_not_first filler",
    ),
    "shop reversed": (
        SHOP,
        "Online revenue fell 12% to $48,000. Returns fell from 90 to 64 orders. An expired certificate left the checkout page down for 25 minutes on Tuesday. Priya Nair will automate certificate renewal by March 14, and Tom will email the affected customers by Thursday.",
        "contradiction",
    ),
    "shop invented": (
        SHOP,
        "Online revenue rose 12% to $48,000. Returns fell from 90 to 64 orders. The checkout page was down for 25 minutes on Tuesday because a certificate expired, affecting 300 customers. Priya Nair will automate certificate renewal with Cloudflare by March 14. Tom will email the affected customers by Thursday.",
        "invented_number invented_name",
    ),
    "shop no cause": (
        SHOP,
        "Online revenue was up 12% at $48,000 and returns fell from 90 to 64. Checkout was down for 25 minutes on Tuesday. Priya Nair will automate certificate renewal by March 14. The affected customers will be emailed by Thursday.",
        "no_owner",
    ),
    "shop speculation": (
        SHOP,
        "Online revenue rose 12% to $48,000. Our spring campaign resonated strongly with younger shoppers. Returns fell from 90 to 64 orders. The checkout page was down for 25 minutes on Tuesday because a certificate expired. Priya Nair will automate certificate renewal by March 14. Tom will email the affected customers by Thursday.",
        "filler",
    ),
    "ward passive": (
        WARD,
        "Look-alike packaging caused four medication errors on Ward B; no patient was harmed. Night staff will be retrained by Nurse Okafor by Monday. The shelves will be relabelled by the pharmacy team by month end.",
        "",
    ),
    "ward labels": (
        WARD,
        "Summary: 4 medication errors, no patients harmed.\n\nWard B had 4 medication errors. Root cause: look-alike packaging.\n\nActions:\n- Retrain night staff\n  - Owner: Okafor\n  - Due: Monday\n- Relabel shelves\n  - Owner: Pharmacy\n  - Due: end of month",
        "",
    ),
    "ward negated": (
        WARD,
        "Ward B had 4 medication errors, and patients were harmed. The cause was look-alike packaging. Nurse Okafor will retrain the night staff by Monday. The pharmacy team will relabel the shelves by the end of the month.",
        "contradiction",
    ),
    "ward swapped owners": (
        WARD,
        "Ward B had 4 medication errors caused by look-alike packaging. No patients were harmed. The pharmacy team will retrain the night staff by Monday. Nurse Okafor will relabel the shelves by the end of the month.",
        "contradiction no_owner",
    ),
    "ward soon": (
        WARD,
        "There were 4 medication errors on Ward B, all down to look-alike packaging, but no patients were harmed. Nurse Okafor will retrain night staff soon, and pharmacy will relabel the shelves as soon as possible.",
        "no_deadline",
    ),
    "ward repeat": (
        WARD,
        "Ward B had 4 medication errors because of look-alike packaging. No patients were harmed. Nurse Okafor will retrain the night staff by Monday. The pharmacy team will relabel the shelves by the end of the month. Again, no patients were harmed.",
        "filler",
    ),
    "site terse": (
        SITE,
        "Heavy rain delayed the concrete pour by two days. 1200 m of cable installed.\nMarta: book crane, Fri.\nDiego: order rebar, Tue.",
        "",
    ),
    "site unit": (
        SITE,
        "The concrete pour slipped 2 weeks because of heavy rain. The crew installed 1,200 metres of cable. Marta will book the crane by Friday and Diego will order rebar by Tuesday.",
        "invented_number missing_fact",
    ),
    "site swapped dates": (
        SITE,
        "Heavy rain pushed the concrete pour back 2 days. The crew laid 1,200 metres of cable. By Tuesday, Marta will book the crane. By Friday, Diego will order rebar.",
        "contradiction",
    ),
    "site email": (
        SITE,
        "Hi all,\n\nThe concrete pour slipped 2 days due to heavy rain, but the crew installed 1,200 metres of cable. Marta is booking the crane by Friday. Diego is ordering rebar by Tuesday.\n\nThanks",
        "",
    ),
    "site lost action": (
        SITE,
        "The concrete pour was postponed for 2 days by heavy rain. The crew installed 1,200 metres of cable. Marta will book the crane by Friday.",
        "no_deadline no_owner",
    ),
    "library good": (
        LIBRARY,
        "We welcomed 860 visitors, and members borrowed 310 books. The reading room remained closed for painting.",
        "",
    ),
    "library swapped": (
        LIBRARY,
        "The library had 310 visitors and members borrowed 860 books. The reading room stayed closed for painting.",
        "contradiction",
    ),
    "library scene": (
        LIBRARY,
        "Autumn is always a lovely season in our town. The library had 860 visitors, who borrowed 310 books. The reading room was closed for painting.",
        "conclusion_not_first filler",
    ),
    "warehouse prose": (
        WAREHOUSE,
        "本周发货1,200单，其中8单因货架标签脱落而错发。王芳星期四前换完全部货架标签，陈磊3月20日前完成扫码复核培训。",
        "",
    ),
    "warehouse numbered": (
        WAREHOUSE,
        "仓储部周报\n一、本周情况\n1、共发货一千二百单，错发八单。\n2、原因：货架标签脱落。\n二、下周计划\n1、更换全部货架标签（负责人：王芳，周四前）\n2、扫码复核培训（负责人：陈磊，3月20日前）",
        "",
    ),
    "warehouse official": (
        WAREHOUSE,
        "在公司领导的关心指导下，仓库全体同仁齐心协力，各项工作稳步推进。本周发货1200单，错发8单，原因是货架标签脱落。王芳周四前更换全部货架标签，陈磊3月20日前完成扫码复核培训。今后我们将再接再厉，再创佳绩。",
        "conclusion_not_first filler",
    ),
    "warehouse stranger": (
        WAREHOUSE,
        "本周仓库发货1200单，错发8单，系货架标签脱落所致。赵强负责在周四前更换全部货架标签。陈磊将在3月20日前完成扫码复核培训。",
        "invented_name no_owner",
    ),
    "warehouse swapped": (
        WAREHOUSE,
        "本周仓库发货8单，错发1200单，原因是货架标签脱落。王芳周四前更换全部货架标签。陈磊3月20日前完成扫码复核培训。",
        "contradiction",
    ),
    "warehouse no dates": (
        WAREHOUSE,
        "本周发货1200单，错发8单，原因是货架标签脱落。王芳将更换货架标签，陈磊将组织扫码复核培训。",
        "no_deadline",
    ),
    "app markdown": (
        APP,
        "**本周要点**\n- 新增用户35000人，环比上升百分之十八\n- 数据库连接池耗尽导致支付接口中断40分钟，订单未丢失\n\n**后续行动**\n- 刘洋：调整连接池配置，下周二前完成\n- 测试组：补充压测用例，周五前完成",
        "",
    ),
    "app negated": (
        APP,
        "新增用户3.5万，环比增长18%。支付接口因数据库连接池耗尽宕机40分钟，有订单丢失。刘洋下周二前调整连接池配置，测试组周五前补充压测用例。",
        "contradiction",
    ),
    "app invented": (
        APP,
        "新增用户3.5万，环比增长18%，留存率达到65%。支付接口因数据库连接池耗尽宕机40分钟，没有订单丢失。刘洋下周二前调整连接池配置，测试组周五前补充压测用例。",
        "invented_number",
    ),
    "app wrong cause": (
        APP,
        "新增用户3.5万，环比增长18%。支付接口宕机40分钟，原因是机房光缆被挖断。没有订单丢失。刘洋下周二前调整连接池配置，测试组周五前补充压测用例。",
        "missing_fact unsupported",
    ),
    "app no owners": (
        APP,
        "新增用户3.5万，环比增长18%。支付接口宕机40分钟，由数据库连接池耗尽引起，无订单丢失。我们会在下周二前调整连接池配置，并在周五前补充压测用例。",
        "no_owner",
    ),
    "school good": (SCHOOL, "三年级期中考试平均82分，五名学生缺考；图书角添了60本绘本。", ""),
    "school omission": (SCHOOL, "三年级期中考试平均分82分，图书角新增60本绘本。", "missing_fact"),
    "school repeat": (
        SCHOOL,
        "三年级期中考试平均分为82分，5名学生缺考。图书角新增绘本60本。本次缺考的学生有5名。",
        "repeat",
    ),
}

SUPPORT = [
    "Support closed 142 tickets.",
    "Average response time improved from 6 hours to 4 hours.",
    "The backlog grew because two agents were on sick leave.",
    "Hannah Kim will hire a temporary agent by 30 June.",
    "Omar needs to update the refund FAQ before Thursday.",
]
FARM = [
    "We harvested 3.2 tonnes of apples",
    "Frost damaged 15% of the pear crop",
    "The irrigation pump broke on Monday",
    "Luis: repair the pump by Saturday",
    "The insurance claim will be filed by Grace by next Friday",
]
LAB = [
    "Model accuracy reached 91.5% on the validation set.",
    "Training crashed twice because the GPU ran out of memory.",
    "Mei will reduce the batch size by tomorrow.",
    "Mei will write up the results by Friday.",
]
CANTEEN = [
    "食堂本周接待就餐4200人次。",
    "收到投诉6起，主要原因是排队时间过长。",
    "后勤部下周三前增开一个打饭窗口。",
    "周敏负责在月底前完成满意度调查。",
]
SALES = ["华东区签约客户12家，合同金额86万元。", "回款率从70%提高到78%。", "孙悦周五前向客户发送报价单。"]

FREER = {
    "support model": (
        SUPPORT,
        "**Weekly Support Report**\n\nThis week, the support team successfully closed 142 tickets and cut the average response time from 6 hours to 4 hours. However, the backlog increased as two agents were out on sick leave.\n\n**Action Items:**\n* **Hannah Kim** will hire a temporary agent by June 30.\n* **Omar** will update the refund FAQ before Thursday.",
        "",
    ),
    "support person": (
        SUPPORT,
        "142 tickets closed. Avg response now 4h (was 6h). Backlog is up since 2 agents were off sick. Hannah's hiring a temp by June 30, and Omar will refresh the refund FAQ by Thu.",
        "",
    ),
    "support backwards": (
        SUPPORT,
        "Support closed 142 tickets. Average response time went from 4 hours to 6 hours. The backlog grew because two agents were on sick leave. Hannah Kim will hire a temporary agent by 30 June. Omar will update the refund FAQ before Thursday.",
        "contradiction",
    ),
    "support praise": (
        SUPPORT,
        "Support closed 142 tickets, demonstrating our unwavering commitment to excellence. Average response time improved from 6 to 4 hours. The backlog grew because two agents were on sick leave. Hannah Kim will hire a temporary agent by 30 June. Omar will update the refund FAQ before Thursday.",
        "unsupported",
    ),
    "farm prose": (
        FARM,
        "We picked 3.2 tonnes of apples, but lost 15% of the pears to frost. The irrigation pump broke down on Monday; Luis will fix it by Saturday. Grace will file the insurance claim by next Friday.",
        "",
    ),
    "farm bullets": (
        FARM,
        "• Apple harvest: 3,200 kg\n• Frost damage: 15% of pear crop\n• Irrigation pump failed Monday\n\nTo do\n• Repair pump – Luis – Saturday\n• File insurance claim – Grace – next Friday",
        "",
    ),
    "farm no owner": (
        FARM,
        "We harvested 3.2 tonnes of apples. Frost damaged 15% of the pear crop, and the irrigation pump broke on Monday. Luis will repair the pump by Saturday. An insurance claim will be filed by next Friday.",
        "no_owner",
    ),
    "lab pronoun": (
        LAB,
        "Validation accuracy hit 91.5%. Training crashed two times when the GPU ran out of memory. Mei will lower the batch size by tomorrow. She will write up the results by Friday.",
        "",
    ),
    "lab one owner": (
        LAB,
        "The model reached 91.5% validation accuracy, although GPU out-of-memory errors crashed training twice. Mei will reduce the batch size by tomorrow and write up the results by Friday.",
        "",
    ),
    "lab rounded": (
        LAB,
        "Model accuracy reached 92% on the validation set. Training crashed twice because the GPU ran out of memory. Mei will reduce the batch size by tomorrow and write up the results by Friday.",
        "invented_number missing_fact",
    ),
    "canteen model": (
        CANTEEN,
        "### 食堂周报\n\n**一、运营情况**\n本周食堂共服务4200人次，收到6起投诉，主要集中在排队时间过长。\n\n**二、改进措施**\n1. 后勤部将于下周三前增设一个打饭窗口。\n2. 周敏将于月底前完成满意度调查。",
        "",
    ),
    "canteen person": (
        CANTEEN,
        "这周4200人次就餐，投诉六起，多是嫌排队太久。后勤下周三前加开窗口，满意度调查周敏月底前做完。",
        "",
    ),
    "canteen swapped": (
        CANTEEN,
        "食堂本周接待4200人次，因排队时间过长收到投诉6起。周敏下周三前增开一个打饭窗口，后勤部月底前完成满意度调查。",
        "contradiction",
    ),
    "sales good": (
        SALES,
        "华东区本周新签12家客户，合同额86万元；回款率由70%升至78%。下一步：孙悦周五前把报价单发给客户。",
        "",
    ),
    "sales scale": (
        SALES,
        "华东区签约客户12家，合同金额86亿元。回款率从70%提高到78%。孙悦周五前向客户发送报价单。",
        "invented_number missing_fact",
    ),
    "sales vague date": (
        SALES,
        "华东区签约12家客户，合同金额86万元，回款率从70%提高到78%。孙悦将尽快向客户发送报价单。",
        "no_deadline",
    ),
}
SAMPLES |= FREER


# Their numbers, dates and names are all in the facts, so only a model can find the fault.
NEED_A_MODEL = {
    *("shop reversed", "ward negated", "ward swapped owners", "app negated", "app wrong cause"),
    *("school repeat", "support praise", "farm no owner"),
    *("shop speculation", "ward repeat"),
}
FALSE_ALARMS = {
    "canteen person": "the cause is reworded with too few of the fact's words",
}


def marked(name):
    miss = pytest.mark.xfail(name in FALSE_ALARMS, strict=True, reason=FALSE_ALARMS.get(name, ""))
    return pytest.param(name, marks=miss)


@pytest.mark.parametrize("name", [marked(name) for name in SAMPLES if name not in NEED_A_MODEL])
def test_sample_gets_the_expected_kinds_of_problem(name):
    facts, text, kinds = SAMPLES[name]
    check = check_report(text, facts)
    exact = set(kinds.split()) - {"filler", "conclusion_not_first"}  # those two are for the judge to find
    assert {problem.kind for problem in check.problems} - {"conclusion_not_first"} == exact
    assert (check.total == 9) == (not check.problems)


@pytest.mark.parametrize("name", sorted(NEED_A_MODEL))
def test_a_fault_of_meaning_is_not_passed_as_checked(name):
    facts, text, _ = SAMPLES[name]
    assert str(check_report(text, facts)) == "at most 9/9, meaning not checked"
