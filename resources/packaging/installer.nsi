; The Windows installer. build.py defines VERSION, FOLDER, OUTPUT and KILOBYTES.
; It installs for the user, or with /AllUsers for everyone. /S is silent, and /D=folder comes last.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "Eigenscope"
OutFile "${OUTPUT}"
BrandingText "Eigenscope ${VERSION}"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define PROGRAM "$INSTDIR\eigenscope.exe"
!define CLASSES "Software\Classes"
!define WINDOWS "Software\Microsoft\Windows\CurrentVersion"
!define UNINSTALL "${WINDOWS}\Uninstall\Eigenscope"
!define ERROR_ACCESS_DENIED 5
!define ERROR_SHARING_VIOLATION 32
!define ERROR_ELEVATION_REQUIRED 740

!define MUI_ICON "../icons/eigenscope.ico"
!define MUI_UNICON "../icons/eigenscope.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "installer.bmp"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Spanish

LangString Project ${LANG_ENGLISH} "Eigenscope project"
LangString Project ${LANG_SPANISH} "Proyecto de Eigenscope"
LangString Running ${LANG_ENGLISH} "Eigenscope is open. Close it and try again."
LangString Running ${LANG_SPANISH} "Eigenscope está abierto. Ciérrelo e inténtelo de nuevo."
LangString NeedsAdministrator ${LANG_ENGLISH} "Only an administrator can do this for all users."
LangString NeedsAdministrator ${LANG_SPANISH} "Solo un administrador puede hacer esto para todos los usuarios."
LangString Unwritable ${LANG_ENGLISH} "The files could not be written to $INSTDIR."
LangString Unwritable ${LANG_SPANISH} "No se pudieron escribir los archivos en $INSTDIR."

; "/AllUsers" or "/CurrentUser"
Var Scope

!macro Fail status message
  MessageBox MB_ICONSTOP "${message}" /SD IDOK
  SetErrorLevel ${status}
  Quit
!macroend

; For all users, a visible run starts itself again with an administrator's rights, and a silent one fails.
!macro UseScope program
  ${If} $Scope == "/AllUsers"
    SetShellVarContext all
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != "Admin"
      ${IfNot} ${Silent}
        ClearErrors
        ${GetParameters} $0
        ExecShell runas "${program}" $0
        ${IfNotThen} ${Errors} ${|} Quit ${|}
      ${EndIf}
      !insertmacro Fail ${ERROR_ELEVATION_REQUIRED} $(NeedsAdministrator)
    ${EndIf}
  ${EndIf}
!macroend

!macro RequireClosed file
  ${If} ${FileExists} "${file}"
    ClearErrors
    FileOpen $0 "${file}" a
    ${If} ${Errors}
      !insertmacro Fail ${ERROR_SHARING_VIOLATION} $(Running)
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

; Only what is ours, since the folder may have been chosen with /D and hold other things.
!macro RemoveProgram
  !insertmacro RequireClosed "${PROGRAM}"
  !insertmacro RequireClosed "$INSTDIR\eigenscope.com"
  ${If} ${FileExists} "${PROGRAM}"
    RMDir /r "$INSTDIR\_internal"
    Delete "${PROGRAM}"
    Delete "$INSTDIR\eigenscope.com"
  ${EndIf}
!macroend

!macro ForDataFiles action
  !insertmacro ${action} .csv
  !insertmacro ${action} .tsv
  !insertmacro ${action} .txt
  !insertmacro ${action} .xlsx
  !insertmacro ${action} .xlsm
  !insertmacro ${action} .xlsb
  !insertmacro ${action} .xls
  !insertmacro ${action} .ods
  !insertmacro ${action} .sav
  !insertmacro ${action} .zsav
  !insertmacro ${action} .por
  !insertmacro ${action} .dta
  !insertmacro ${action} .sas7bdat
  !insertmacro ${action} .xpt
!macroend

; Joins "Open with", and leaves the default program as it is.
!macro Offer suffix
  WriteRegStr SHCTX "${CLASSES}\${suffix}\OpenWithProgids" "Eigenscope.Data" ""
!macroend

!macro Withdraw suffix
  DeleteRegValue SHCTX "${CLASSES}\${suffix}\OpenWithProgids" "Eigenscope.Data"
  DeleteRegKey /ifempty SHCTX "${CLASSES}\${suffix}\OpenWithProgids"
  DeleteRegKey /ifempty SHCTX "${CLASSES}\${suffix}"
!macroend

!macro FileType name
  WriteRegStr SHCTX "${CLASSES}\${name}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr SHCTX "${CLASSES}\${name}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

Function .onInit
  SetRegView 64
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/AllUsers" $1
  ${If} ${Errors}
    StrCpy $Scope "/CurrentUser"
    StrCpy $2 "$LOCALAPPDATA\Programs\Eigenscope"
  ${Else}
    StrCpy $Scope "/AllUsers"
    StrCpy $2 "$PROGRAMFILES64\Eigenscope"
  ${EndIf}
  !insertmacro UseScope $EXEPATH
  ; The folder given with /D, or that of the version to upgrade, or the usual one.
  ${IfThen} $INSTDIR == "" ${|} ReadRegStr $INSTDIR SHCTX "${UNINSTALL}" InstallLocation ${|}
  ${IfThen} $INSTDIR == "" ${|} StrCpy $INSTDIR $2 ${|}
FunctionEnd

Section
  !insertmacro RemoveProgram
  ClearErrors
  SetOutPath $INSTDIR
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ${If} ${Errors}
    !insertmacro Fail ${ERROR_ACCESS_DENIED} $(Unwritable)
  ${EndIf}

  ; The shortcut starts in the folder that was set last, which is to be each user's own.
  StrCpy $OUTDIR "%USERPROFILE%"
  CreateShortcut "$SMPROGRAMS\Eigenscope.lnk" "${PROGRAM}"
  WriteRegStr SHCTX "${WINDOWS}\App Paths\eigenscope.exe" "" "${PROGRAM}"
  WriteRegStr SHCTX "${CLASSES}\.eigenscope" "" "Eigenscope.Project"
  WriteRegStr SHCTX "${CLASSES}\Eigenscope.Project" "" $(Project)
  !insertmacro FileType Eigenscope.Project
  !insertmacro FileType Eigenscope.Data
  !insertmacro ForDataFiles Offer
  ${RefreshShellIcons}

  WriteRegStr SHCTX "${UNINSTALL}" DisplayName "Eigenscope"
  WriteRegStr SHCTX "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${UNINSTALL}" DisplayIcon "${PROGRAM}"
  WriteRegStr SHCTX "${UNINSTALL}" InstallLocation $INSTDIR
  WriteRegStr SHCTX "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr SHCTX "${UNINSTALL}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD SHCTX "${UNINSTALL}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD SHCTX "${UNINSTALL}" NoModify 1
  WriteRegDWORD SHCTX "${UNINSTALL}" NoRepair 1
SectionEnd

Function un.onInit
  SetRegView 64
  ReadRegStr $0 HKLM "${UNINSTALL}" InstallLocation
  ${IfThen} $0 == $INSTDIR ${|} StrCpy $Scope "/AllUsers" ${|}
  !insertmacro UseScope "$INSTDIR\uninstall.exe"
FunctionEnd

; Projects, settings and recovery files are the user's, and stay.
Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\Eigenscope.lnk"
  DeleteRegKey SHCTX "${WINDOWS}\App Paths\eigenscope.exe"
  DeleteRegKey SHCTX "${CLASSES}\.eigenscope"
  DeleteRegKey SHCTX "${CLASSES}\Eigenscope.Project"
  DeleteRegKey SHCTX "${CLASSES}\Eigenscope.Data"
  !insertmacro ForDataFiles Withdraw
  DeleteRegKey SHCTX "${UNINSTALL}"
  ${RefreshShellIcons}
SectionEnd
