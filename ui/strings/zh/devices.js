// Pairing and my devices, in Simplified Chinese.

/** @type {Record<DevicesWord, Phrase>} */
export const strings = {
  fetchCoach: "下载教练，供离线使用（{0} MB）",
  fetchingCoach: "正在下载教练…",
  coachKept: "教练已在本设备上：提示、练习和分析都可以离线使用。",
  coachNotKept: "此浏览器不会保留教练。关闭本页之前，仍可离线使用。",

  myDevices: "我的设备",
  thisDevice: "本设备",
  localDevice: "Tilefold 应用",
  unnamedDevice: "另一台设备",
  browserOn: "{1} 上的 {0}",
  lastSeen: "上次使用：{0}",
  removeDevice: "移除",
  removeDeviceAbout: "{0} 将无法再打开你的棋谱库。在它上面玩过的对局仍归你所有。",
  lanForPhone: "让手机能连接到这台电脑。",
  pairShareFirst: "请先开启局域网分享，手机才能连接到这台电脑。",
  pairOnlyHere: "只有这台电脑上的浏览器能打开此链接。要让手机使用，服务器须监听网络。",
  pairScan: "用手机相机扫描二维码，然后在手机上确认。",
  pairWarning:
    "使用此链接的人将获得你的整个棋谱库，请勿外传。链接十分钟内有效，只能使用一次，关闭此窗口后即失效。",
  codeExpired: "二维码已过期。",
  codeUsed: "二维码已被使用。",
  newCode: "生成新的二维码",
  paired: "{0} 已成为你的设备，可以在那边继续了。",
  joinTitle: "在本设备上继续吗？",
  joinWhose: "本设备将加入“{1}”的棋谱库，其中有 {0} 局。",
  joinBrings: "本设备上的 {0} 局也将并入该棋谱库。",
  joinWarning: "请确认这个链接是你自己生成的：该棋谱库的所有设备都能查看和删除你的对局。",
  joinLibrary: "加入此棋谱库",
  joinedAlready: "本设备已加入你的棋谱库。",
  continueHere: "继续",
  stayReachable: "重启后仍可连接",
  stayReachableAbout: "每次启动 Tilefold 时都开启分享，让手机能把对局传回来。",
  pairUnnamed: "这台电脑在网络中没有名称，请在路由器设置中为它指定固定地址。",
  pairByNumber: "手机打不开链接？",

  recoveryKey: "恢复密钥",
  newRecovery: "保存恢复密钥",
  useRecovery: "使用恢复密钥",
  recoveryAbout: "设备丢失后，可用此密钥在新设备上找回棋谱库。请把它保存在本设备以外的地方。",
  recoveryWarning: "密钥只显示这一次。在你从“我的设备”中移除它之前，持有者都能打开你的棋谱库。",
  txt: "文本 (.txt)",
  saveAsFile: "存为文件",
  recoveryFile:
    "Tilefold 恢复密钥\n\n{0}\n\n打开 {1} ，在“设置”中选择“使用恢复密钥”。\n持有此密钥的人都能打开你的棋谱库。\n",
  notARecoveryKey: "恢复密钥由八组字母和数字组成，每组四个。",
  unknownRecoveryKey: "该密钥在这里打不开任何棋谱库：可能输入有误、已被移除，或属于另一台服务器。",
  recoverWhose: "该密钥的棋谱库中有 {0} 局。本设备及其对局将并入该棋谱库。",
  recovered: "棋谱库已找回。丢失的设备可在“设置”中移除。",

  offlineReady: "没有网络时，Tilefold 也能在本设备上打开。",
  offlineSoon: "Tilefold 尚未准备好离线打开。",
  offlineNotOnHttp:
    "此地址是普通 HTTP，因此无法安装 Tilefold，没有网络时也可能打不开。已打开的对局可以继续，并会保存在本设备上。",
  offlineNotHere: "此浏览器不允许 Tilefold 离线打开。已打开的对局可以继续。",
  install: "安装 Tilefold",
  installByHand:
    "要安装，请在浏览器的分享菜单中选择“添加到主屏幕”。主屏幕上的 Tilefold 算作另一台设备。",
  onlyCopyAbout:
    "你的对局只保存在这个浏览器中，清除浏览器数据后就会消失。若未添加到主屏幕，Safari 会在一周未访问后清除数据。",
  nothingToSave: "你还没有对局。",
  allGamesSaved: "已保存 {0} 局。该文件可在这里或 Tilefold 应用中导入。",
};
